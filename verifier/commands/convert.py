"""`verifier convert`: shows what the readers understood."""

from itertools import chain

from typer import Typer

from verifier.commands.display.terminal import Refusals
from verifier.commands.options import Inputs, Panel

app = Typer()


@app.command(rich_help_panel=Panel.LOOK_UP)
def convert(inputs: Inputs) -> None:
    """Print any input format, or a feed at a URL, as Items in JSON Lines."""
    from verifier.readers import polling, read_inputs

    urls = list(filter(polling.is_url, inputs))
    outcomes = chain(
        read_inputs([name for name in inputs if name not in urls]), polling.fetch_once(urls)
    )
    refusals = Refusals()
    for record in refusals.sift(outcomes):
        defaults = {name for name, value in record.item if value in (None, "", ())}
        # Only content that its source marked usable lifts `withheld`.
        defaults |= {"status"} - record.item.model_fields_set
        print(record.item.model_dump_json(exclude=defaults))
    refusals.exit()
