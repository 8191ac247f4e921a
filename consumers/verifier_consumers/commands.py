"""The commands that talk to Kafka."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import Format, Refusals, note, print_json, print_rows
from verifier.commands.options import (
    Db,
    IndexSize,
    ModelFolder,
    OutputFormat,
    Panel,
    TaxonomyFile,
    WeightsFile,
)

Brokers = Annotated[
    str | None, Option(metavar="HOST:PORT", help="Kafka brokers, separated by commas.")
]
Group = Annotated[str | None, Option(help="The workers' consumer group.", show_default="verifier")]

app = Typer()
dead_letters = Typer(help="Look at refused messages, and send them again.", no_args_is_help=True)
app.add_typer(dead_letters, name="dead-letters", rich_help_panel=Panel.OPERATE)


@app.command(rich_help_panel=Panel.JUDGE)
def consume(
    brokers: Brokers = None,
    db: Db = None,
    group: Group = None,
    workers: Annotated[
        int | None, Option(help="Processes to run, a core each.", show_default="1")
    ] = None,
    metrics_host: Annotated[
        str | None, Option(help="The address for /metrics and checks.", show_default="127.0.0.1")
    ] = None,
    metrics_port: Annotated[
        int | None, Option(help="Their port; each further worker's is one up.", show_default="9464")
    ] = None,
    log_format: Annotated[str | None, Option(metavar="text|json", show_default="text")] = None,
    weights: WeightsFile = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
    index_size: IndexSize = None,
    batch_size: Annotated[
        int | None, Option(help="The most messages to a transaction.", show_default="256")
    ] = None,
) -> None:
    """Take items, pairs and verdicts from Kafka, and publish decisions and stories to it.

    Topic names, TLS and SASL are set by VERIFIER_* variables or in verifier.toml.
    """
    flags = dict(locals())
    from verifier_consumers.settings import KafkaSettings

    settings = KafkaSettings.load(**flags)
    settings.connection()  # Fails now, before anything slow is loaded.
    from verifier_consumers.service import run_worker, run_workers

    (run_worker if settings.workers == 1 else run_workers)(settings)


@dead_letters.command("list")
def list_dead_letters(
    brokers: Brokers = None,
    group: Group = None,
    everything: Annotated[bool, Option("--all", help="Also those already sent again.")] = False,
    output: OutputFormat = Format.TABLE,
) -> None:
    """Show each refused message's origin and cause; JSON has the message too."""
    from verifier_consumers.broker import errors_explained
    from verifier_consumers.dead_letters import DeadLetterOffice
    from verifier_consumers.settings import KafkaSettings

    settings = KafkaSettings.load(brokers=brokers, group=group)
    with (
        errors_explained(settings),
        closing(DeadLetterOffice(settings, with_resent=everything)) as office,
    ):
        letters = office.letters()
    if output is Format.JSON:
        print_json(letters)
    else:
        rows = ({"origin": letter.origin, "cause": letter.cause} for letter in letters)
        print_rows(["origin", "cause"], rows, output)


@dead_letters.command()
def resend(brokers: Brokers = None, group: Group = None) -> None:
    """Put each waiting dead letter back on the topic that it came from, once."""
    from verifier.readers import Refusal
    from verifier_consumers.broker import errors_explained
    from verifier_consumers.dead_letters import DeadLetterOffice
    from verifier_consumers.settings import KafkaSettings

    settings, refusals = KafkaSettings.load(brokers=brokers, group=group), Refusals()
    with errors_explained(settings), closing(DeadLetterOffice(settings)) as office:
        outcomes = list(office.resend())
    refusals.add(*(outcome for outcome in outcomes if isinstance(outcome, Refusal)))
    note(f"{len(outcomes) - refusals.count} dead letters sent again.")
    refusals.exit()


@app.command(rich_help_panel=Panel.OPERATE)
def recover(brokers: Brokers = None, db: Db = None, group: Group = None) -> None:
    """After restoring a backup: never reuse a seq, and have workers read again what was lost.

    Stop all workers first. With no brokers set, it only moves the log past every used seq.
    """
    from verifier.serving.opening import open_store
    from verifier.store.upkeep import Upkeep
    from verifier_consumers import broker, recovery
    from verifier_consumers.settings import KafkaSettings

    settings, refusals = KafkaSettings.load(brokers=brokers, db=db, group=group), Refusals()
    with open_store(settings.db, create=False) as store:
        if settings.brokers:
            with broker.errors_explained(settings):
                broker.create_missing_topics(settings)
                replayed, retracted, expired = recovery.recover(settings, store)
            refusals.add(*expired)
            note(f"Workers will read {replayed} messages; {retracted} lost links were retracted.")
        else:
            with store.writing() as session:
                upkeep = session.of(Upkeep)
                upkeep.skip_to(upkeep.unused_seq())
            note("No brokers are set, so no consumer group was rewound.")
        with store.reading() as session:
            note(f"The log goes on after seq {session.log.head()}.")
    refusals.exit()


@app.command(rich_help_panel=Panel.OPERATE)
def snapshot(db: Db = None) -> None:
    """Print the links and stories now served, as the messages that a new portal starts from."""
    from verifier.serving.opening import open_store
    from verifier.serving.snapshot import snapshot
    from verifier.settings import Settings

    with open_store(Settings.load(db=db).db, create=False) as store, store.reading() as session:
        print_json(snapshot(session))


@app.command(rich_help_panel=Panel.OPERATE)
def schemas(folder: Annotated[Path, Argument(file_okay=False)]) -> None:
    """Write a JSON Schema for each topic's messages into a folder."""
    from verifier_consumers.schemas import schemas

    folder.mkdir(parents=True, exist_ok=True)
    for topic, schema in schemas().items():
        (folder / f"{topic}.json").write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8")
