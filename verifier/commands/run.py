"""`verifier run`: the main job."""

import signal
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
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
    from verifier.readers import Outcome, Record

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
        bool, Option("--follow", help="Keep polling the feed URLs until stopped.")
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
    from verifier.engine import Engine
    from verifier.ingest import Ingest
    from verifier.readers import polling, read_inputs
    from verifier.readers.backfill import in_order_of_publication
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
    if follow and (backfill or not urls):
        raise VerifierError(
            "--follow needs at least one feed URL, and does not go with --backfill."
        )
    refusals, counts = Refusals(), Counter[str]()
    outcomes = read_inputs([name for name in inputs if name not in urls])
    records = refusals.sift(outcomes if follow else chain(outcomes, polling.fetch_once(urls)))
    batches = _batches(records, settings.bulk_batch_size)
    if backfill:
        # Small batches, because live workers wait while one is written.
        batches = _batches(in_order_of_publication(records), settings.batch_size)
    if follow:
        polls = polling.follow(urls, interval=interval, stop=_stop_on_signal())
        batches = chain(batches, _polled(polls, refusals, settings.batch_size))

    engine = Engine.load(settings)
    waiting: set[str] = set()
    with Store(settings.db) as store, progress("Items") as advance:
        route = Route.ARCHIVE if backfill else Route.NEWS
        out_file = OutFile(out, store) if out else None
        ingest = Ingest(store, engine, settings.index_size, route, quiet=backfill and not publish)
        for batch in chain(batches, [[]]):
            result = ingest.process(batch)
            result.extend(ingest.tend())
            refusals.add(*result.refusals)
            refusals.skip(*result.skips)
            waiting -= {item.id for item in result.changed}
            waiting |= {*result.waiting}
            if out_file:
                out_file.catch_up()
            counts.update(read=len(batch), changed=len(result.changed))
            counts.update(decision.decision.value for decision in result.decisions)
            advance(counts["read"], None)
    note(
        f"{counts['read']} items read, {counts['changed']} new or changed, "
        f"{refusals.count} refused; {counts['PASSED']} pairs passed, {counts['FAILED']} failed."
    )
    if waiting:
        note(f"Waiting for a parent that has not come, and not shown until then: {len(waiting)}.")
    refusals.exit()


def _batches(records: Iterable["Record"], size: int) -> Iterator[list["Record"]]:
    waiting = iter(records)
    while batch := list(islice(waiting, size)):
        yield batch


def _polled(
    polls: Iterable[list["Outcome"]], refusals: Refusals, size: int
) -> Iterator[list["Record"]]:
    """An idle poll is an empty batch, which gives embargoes their chance to lift."""
    for outcomes in polls:
        yield from list(_batches(refusals.sift(outcomes), size)) or [[]]


def _stop_on_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop
