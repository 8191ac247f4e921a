"""JSON Lines and JSON documents, as far as the values that they hold."""

import json
import re
from collections.abc import Iterable, Iterator

from verifier.readers.json_shapes import read_value
from verifier.readers.lines import TOO_LONG, UNDECODABLE, Line, is_decoded, whole_document
from verifier.readers.outcome import Outcome, Refusal

# Not strict: hand-made exports leave tabs inside strings.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")


def is_json_object(line: Line) -> bool:
    try:
        return line.text.startswith("{") and bool(_DECODER.decode(line.text))
    except (ValueError, RecursionError):
        return False


def opens_document(head: list[Line]) -> bool:
    """Whether the lines are the sound start of one value that spans several of them."""
    text = "".join(line.text for line in head).strip()
    try:
        json.JSONDecoder().raw_decode(text)
    except json.JSONDecodeError as error:
        return error.pos >= len(text)
    except (ValueError, RecursionError):
        return False
    return True


def read_json_lines(lines: Iterable[Line], name: str) -> Iterator[Outcome]:
    for line in lines:
        origin = f"{name}:{line.number}"
        if line.too_long:
            yield Refusal(origin, f"the line {TOO_LONG}")
        elif not is_decoded(line.text):
            yield Refusal(origin, f"the line {UNDECODABLE}")
        else:
            yield from _read_values(line.text.rstrip().removesuffix(","), name, line.number)


def read_json_document(lines: Iterable[Line], name: str, first_line: int) -> Iterator[Outcome]:
    if (text := whole_document(lines)) is None:
        yield Refusal(name, f"the document {TOO_LONG}; JSON Lines may be of any length")
    elif not is_decoded(text):
        yield Refusal(name, f"the document {UNDECODABLE}")
    else:
        yield from _read_values(text, name, first_line)


def _read_values(text: str, name: str, first_line: int) -> Iterator[Outcome]:
    """One value after another, as jq prints them."""
    line, start, end = first_line, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            yield Refusal(f"{name}:{first_line + error.lineno - 1}", cause)
            return
        except (ValueError, RecursionError) as error:
            flaw = (
                "is nested too deeply" if isinstance(error, RecursionError) else "has a huge number"
            )
            yield Refusal(f"{name}:{line}", f"the JSON {flaw}")
            return
        yield from read_value(value, f"{name}:{line}")
        if not isinstance(value, dict | list):
            return  # a line of prose that starts with a number is one mistake, not two
