"""`verifier reread`: reads stored items again, for their language or after an upgrade."""

from collections import Counter

from typer import Typer

from verifier.commands.display.terminal import Refusals, note, progress
from verifier.commands.options import Db, ModelFolder, Panel

app = Typer()


@app.command(rich_help_panel=Panel.OPERATE)
def reread(db: Db = None, models: ModelFolder = None) -> None:
    """Judge the stored items that were gated for their language, and finish an upgrade."""
    from verifier.analysis.downloads import multilingual_folder
    from verifier.engine import Engine
    from verifier.ingest import Ingest
    from verifier.ingest.renewal import Renewal
    from verifier.model.profile import LANGUAGE_GATES
    from verifier.requests import Revisit
    from verifier.retrieval.index import Index
    from verifier.retrieval.recent import RecentItems
    from verifier.serving.opening import open_store
    from verifier.settings import Settings
    from verifier.store.items import Route

    settings = Settings.load(db=db, models=models)
    refusals, counts, size = Refusals(), Counter[str](), settings.batch_size
    with open_store(settings.db, create=False) as store, progress("Items") as advance:
        for route, *others in ([Route.ARCHIVE], [Route.NEWS, Route.UNLISTED]):
            with store.reading() as session:
                gated = session.items.gated(LANGUAGE_GATES, [route, *others])
            if not gated:
                continue
            if settings.languages != ("en",):
                multilingual_folder(settings.models)
            is_quiet = route is Route.ARCHIVE
            ingest = Ingest(store, Engine.load(settings), settings.index_size, route, is_quiet)
            for start in range(0, len(gated), size):
                part = gated[start : start + size]
                result = ingest.process([Revisit(item.id, reread=True) for item in part])
                refusals.add(*result.refusals)
                counts.update("gated" if item.gate else "judged" for item in result.changed)
                advance(counts.total(), None)
        with store.reading() as session:
            engine = Engine.load(settings, session)
        renewal = Renewal(store, RecentItems(Index(0), [], engine.analyzer))
        while not renewal.is_done:
            counts["renewed"] += renewal.step()
            advance(counts.total(), None)
    if counts["renewed"]:
        note(f"{counts['renewed']} items of an earlier release are embedded again.")
    note(f"{counts['judged']} items judged; {counts['gated']} are in a language that is not.")
    refusals.exit()
