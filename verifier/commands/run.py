"""`verifier run`: the main job."""

import signal
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import Refusals, note, progress
from verifier.commands.options import (
    Db,
    IndexSize,
    ModelFolder,
    Panel,
    TaxonomyFile,
    WeightsFile,
    check_output,
)
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.readers import Outcome

app = Typer()


@app.command(rich_help_panel=Panel.JUDGE)
def run(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help="Files, folders, feed URLs, or - for standard input."),
    ],
    db: Db = None,
    out: Annotated[
        Path | None, Option(help="Add every new decision to this JSON Lines file.")
    ] = None,
    follow: Annotated[
        bool, Option("--follow", help="Keep polling the feeds and watching the folders.")
    ] = False,
    interval: Annotated[float, Option(min=1, help="Seconds between polls of a feed.")] = 300,
    backfill: Annotated[
        bool, Option("--backfill", help="Load an archive, in any order, and pair it within itself.")
    ] = False,
    publish: Annotated[
        bool, Option("--publish", help="Let workers publish a backfill's decisions to Kafka.")
    ] = False,
    weights: WeightsFile = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
    index_size: IndexSize = None,
    batch_size: Annotated[
        int | None, Option(help="Items to a transaction.", show_default="1024")
    ] = None,
) -> None:
    """Find each item's candidates, judge every pair, form stories, and store it all."""
    from verifier.analysis.pool import Pool, spare_cores
    from verifier.audit.audits import update_frame
    from verifier.chores import doing_chores
    from verifier.engine import Engine
    from verifier.ingest import Ingest
    from verifier.lifecycle import following
    from verifier.lifecycle.editions import edition_of
    from verifier.model.profile import Gate
    from verifier.readers import Record, polling, read_inputs
    from verifier.readers.backfill import in_order_of_publication
    from verifier.readers.batches import in_batches, with_next, with_pauses
    from verifier.readers.files import check_inputs, is_pipe
    from verifier.serving.opening import open_store
    from verifier.serving.outfile import OutFile
    from verifier.settings import Settings
    from verifier.store import Store
    from verifier.store.items import Route

    settings = Settings.load(
        db=db,
        weights=weights,
        taxonomy=taxonomy,
        models=models,
        index_size=index_size,
        batch_size=batch_size,
    )
    check_output(out, inputs)
    urls = list(filter(polling.is_url, inputs))
    folders = [name for name in inputs if follow and name not in urls and Path(name).is_dir()]
    if follow and (backfill or not (urls or folders)):
        raise VerifierError(
            "--follow needs a feed URL or a folder, and does not go with --backfill."
        )
    files = [name for name in inputs if name not in (*urls, *folders)]
    check_inputs(files)
    refusals, counts = Refusals(), Counter[str]()
    is_piped = any(map(is_pipe, files)) and not backfill
    stop = _stop_on_signal() if follow or is_piped else threading.Event()
    polling.check_addresses(urls)

    def batches(store: Store) -> Iterator[Sequence["Outcome"]]:
        fetched = following.fetch_once(store, [] if follow else urls)
        outcomes = chain(read_inputs(files, partial(edition_of, store)), fetched)
        if backfill:
            # Small batches, because live workers wait while one is written.
            records = in_order_of_publication(refusals.sift(outcomes))
            yield from in_batches(records, settings.batch_size)
        else:
            paced = with_pauses(outcomes, stop) if is_piped else outcomes
            yield from in_batches(paced, settings.bulk_batch_size)
        for polled in following.follow(store, [*urls, *folders], interval, stop) if follow else ():
            yield from in_batches([*polled, None], settings.batch_size)
        yield []  # An empty batch gives embargoes their chance to lift.

    engine = Engine.load(settings)
    waiting: set[str] = set()
    with (
        open_store(settings.db) as store,
        doing_chores(store, settings) if follow or is_piped else nullcontext(),
        closing(Pool(0 if follow or is_piped else spare_cores())) as pool,
        progress("Items") as advance,
    ):
        route = Route.ARCHIVE if backfill else Route.NEWS
        out_file = OutFile(out, store) if out else None
        ingest = Ingest(store, engine, settings.index_size, route, quiet=backfill and not publish)
        ingest.recent.pool = pool
        for outcomes, upcoming in with_next(batches(store), bool(pool.helpers)):
            batch = list(refusals.sift(outcomes))
            result = ingest.process(batch, [each for each in upcoming if isinstance(each, Record)])
            result.extend(ingest.tend(fully=not (outcomes or follow)))
            refusals.add(*result.refusals)
            refusals.skip(*result.skips)
            waiting -= {item.id for item in result.changed}
            waiting |= {*result.waiting}
            if out_file:
                out_file.catch_up()
            update_frame(store)
            counts.update(read=len(batch), changed=len(result.changed))
            counts.update(decision.decision.value for decision in result.decisions)
            advance(counts["read"], None)
        with store.reading() as session:
            awaiting_model = session.items.gated([Gate.AWAITING_MODEL], [route])
    note(
        f"{counts['read']} items read, {counts['changed']} new or changed, "
        f"{refusals.count} refused; {counts['PASSED']} pairs passed, {counts['FAILED']} failed."
    )
    if waiting:
        note(f"Waiting for a parent that has not come, and not shown until then: {len(waiting)}.")
    if awaiting_model:
        note(
            f"Waiting for the multilingual model, and judged by a later run: {len(awaiting_model)}."
        )
    refusals.exit()


def _stop_on_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop
