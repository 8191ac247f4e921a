"""News as newsrooms send it, turned into Items. A bad record costs only itself."""

from verifier.readers.fields import parse_item
from verifier.readers.files import read_inputs, read_table
from verifier.readers.formats import read_message
from verifier.readers.outcome import ItemError, Outcome, Record, Refusal, Skip
from verifier.readers.tables import TableRow

__all__ = [
    "ItemError",
    "Outcome",
    "Record",
    "Refusal",
    "Skip",
    "TableRow",
    "parse_item",
    "read_inputs",
    "read_message",
    "read_table",
]
