"""An xlsx workbook's sheets, as the lines of the CSV files that they would be saved as."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from zipfile import ZipFile

from verifier.readers.lines import MAX_DOCUMENT, Line

SIGNATURE = b"PK\x03\x04"
_MAX_UNPACKED = 10 * MAX_DOCUMENT
_TOO_LARGE = f"it unpacks to more than {_MAX_UNPACKED:,} bytes; save it as CSV"
_COST_OF_A_ROW = 100

# It warns of each style and extension that it would lose in saving, which we never do.
warnings.filterwarnings("ignore", module="openpyxl")


class WorkbookError(OSError):
    """Stands for openpyxl's errors, which are of many kinds."""


def read_sheets(content: bytes, name: str) -> Iterator[tuple[str, Iterator[Line]]]:
    """Each visible sheet, with its name as in `items.xlsx[Monday]`."""
    from openpyxl import load_workbook  # slow to load, and most runs never need it

    try:
        unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
        if unpacked > _MAX_UNPACKED:
            raise ValueError(_TOO_LARGE)
        workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except Exception as error:
        raise WorkbookError(f"not a usable xlsx workbook: {error}") from None
    # Cells share their strings, and empty ones are not stored, so a small file can hold much.
    room = _MAX_UNPACKED

    def lines(rows: Iterable[Sequence[object]]) -> Iterator[Line]:
        nonlocal room
        try:
            for number, row in enumerate(rows, 1):
                room -= _COST_OF_A_ROW + sum(len(str(cell)) for cell in row)
                if room < 0:
                    raise ValueError(_TOO_LARGE)
                text = io.StringIO()
                csv.writer(text).writerow(map(_shown, row))
                yield Line(number, text.getvalue())
        except Exception as error:
            raise WorkbookError(f"not a usable xlsx workbook: {error}") from None

    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs understate them
            yield f"{name}[{sheet.title}]", lines(sheet.iter_rows(values_only=True))


def _shown(cell: object) -> object:
    return cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell
