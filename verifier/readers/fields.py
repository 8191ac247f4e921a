"""The one door from untrusted fields to an Item."""

import ast
import json
import math
import re
from collections.abc import Callable, Mapping

from pydantic import ValidationError

from verifier.model.item import MAX_LABEL, MAX_TAGS, MAX_TEXT, PICTURES, Item, Kind, Status
from verifier.readers.dates import parse_date
from verifier.readers.markup import plain_text, storable
from verifier.readers.outcome import ItemError, Record, Refusal, quoted
from verifier.readers.restrictions import folded, is_a_kill_notice, is_restriction, restrictions_in

MAX_MARKUP = 4 * MAX_TEXT
MAX_EXTRA = 1_000_000
MAX_NESTING = 32

# What exports call our fields. The field's own name wins, then the first of these.
_OTHER_NAMES = {
    "title": ("headline",),
    "text": ("body", "articlebody", "content", "caption", "description", "summary"),
    "published": ("publishedat", "pubdate", "datepublished"),
    "updated": ("updatedat", "datemodified"),
    "url": ("link",),
    "language": ("lang",),
    "category": ("section", "articlesection"),
    "tags": ("keywords",),
}
_KINDS = {"photo": Kind.IMAGE, "picture": Kind.IMAGE} | {kind.value: kind for kind in Kind}
_ROUNDED_BY_SPREADSHEET = re.compile(r"\d[.,]\d+[Ee]\+\d+")


def parse_item(fields: Mapping[str, object]) -> Item:
    """The Item that the fields describe. Fields that are not ours are kept in its `extra`."""
    ours, others = _sort_out(fields)
    if "id" not in ours:
        raise ItemError("id is missing")
    values: dict[str, object] = restrictions_in(others)._asdict()
    others = {name: value for name, value in others.items() if not is_restriction(name)}
    for name, value in ours.items():
        try:
            values[name] = _CONVERTERS[name](value)
        except ValueError as error:
            raise ItemError(f"{name} {error}") from None
    captions = (str(values.get(name, "")) for name in ("title", "text"))
    if values.get("kind") in PICTURES and any(map(is_a_kill_notice, captions)):
        values["status"] = Status.CANCELED
    values["extra"] = _with_unknown_fields(values.get("extra"), others)
    try:
        return Item.model_validate({k: v for k, v in values.items() if not _is_absent(v)})
    except ValidationError as error:
        raise ItemError(_describe(error)) from None


def to_outcome(fields: Mapping[str, object], origin: str) -> Record | Refusal:
    try:
        return Record(origin, parse_item(fields))
    except ItemError as error:
        return Refusal(origin, str(error))


def field_named(name: str) -> str | None:
    """The Item field that a column or key stands for, if any."""
    return _FIELD_BY_NAME.get(folded(name), (None, 0))[0]


def _is_absent(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))  # pandas' null


def _sort_out(fields: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    present = {key: value for key, value in fields.items() if not _is_absent(value)}
    claims = [(claim, key) for key in present if (claim := _FIELD_BY_NAME.get(folded(key)))]
    ours: dict[str, object] = {}
    for (name, _rank), key in sorted(claims, key=lambda c: (c[0], c[1] != c[0][0])):
        if name not in ours:
            ours[name] = present.pop(key)
    return ours, present


def _describe(error: ValidationError) -> str:
    problem = error.errors(include_url=False)[0]
    if not problem["loc"]:
        return problem["msg"].removeprefix("Value error, ")
    name = problem["loc"][0]
    if problem["type"] == "string_too_long":
        subject = "a tag" if name == "tags" else name
        return f"{subject} is longer than the limit of {problem['ctx']['max_length']:,} characters"
    return f"{name} is missing" if problem["type"] == "missing" else f"{name}: {problem['msg']}"


def _string(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"must be text, not {quoted(value)}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value)
    if len(text) > MAX_MARKUP:
        raise ValueError(f"is longer than the limit of {MAX_MARKUP:,} characters with markup")
    return storable(text).strip()


def _id(value: object) -> str:
    if isinstance(value, float) and abs(value) >= 2**53:
        raise ValueError(f"{value} has lost digits as a floating-point number; write it as text")
    text = _string(value)
    if _ROUNDED_BY_SPREADSHEET.fullmatch(text):
        raise ValueError(f"{quoted(text)} was rounded by a spreadsheet; format the column as text")
    return text


def _text(value: object) -> str:
    return plain_text(_string(value))


def _line(value: object) -> str:
    return " ".join(_text(value).split())


def _kind(value: object) -> Kind:
    if kind := _KINDS.get(_string(value).lower()):
        return kind
    raise ValueError(f"{quoted(value)} is not one of {', '.join(Kind)}")


def _tags(value: object) -> tuple[str, ...]:
    tags = value if isinstance(value, list | tuple) else _split_tags(_string(value))
    if len(tags) > MAX_TAGS:
        raise ValueError(f"number {len(tags):,}, over the limit of {MAX_TAGS:,}")
    names = (tag.get("name", tag) if isinstance(tag, dict) else tag for tag in tags)
    return tuple(dict.fromkeys(filter(None, (_line(n) for n in names if not _is_absent(n)))))


def _split_tags(cell: str) -> list[object]:
    if cell.startswith("[") and len(cell) < 50 * MAX_LABEL:
        for read in (json.loads, ast.literal_eval):  # pandas writes Python's spelling
            try:
                return list(read(cell))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    cell = plain_text(cell)  # before splitting, as entities end in a semicolon
    # Commas come last: "Smith, John; Paris" is two tags.
    return list(cell.split(next((mark for mark in "|;\n" if mark in cell), ",")))


def _category(value: object) -> str:
    return ", ".join(_tags(value)) if isinstance(value, list | tuple) else _line(value)


def _extra(value: object) -> Mapping[str, object]:
    try:
        extra = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        extra = None
    if not isinstance(extra, Mapping):
        raise ValueError(f"must be a JSON object, not {quoted(value)}")
    return extra


def _with_unknown_fields(extra: object, unknown: dict[str, object]) -> object:
    if not isinstance(extra, Mapping):
        if not unknown:
            return None
        extra = {}
    if clash := next((key for key in unknown if key in extra), None):
        raise ItemError(f"{quoted(clash)} is both a field and a key of extra; rename one")
    merged = _storable_json({**extra, **unknown}, depth=1)
    if len(json.dumps(merged, ensure_ascii=False)) > MAX_EXTRA:
        raise ItemError(f"extra is longer than the limit of {MAX_EXTRA:,} characters as JSON")
    return merged


def _storable_json(value: object, depth: int) -> object:
    if isinstance(value, Mapping | list | tuple) and depth > MAX_NESTING:
        raise ItemError(f"extra is nested deeper than the limit of {MAX_NESTING} levels")
    if isinstance(value, Mapping):
        return {storable(str(k)): _storable_json(v, depth + 1) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [_storable_json(member, depth + 1) for member in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, int | float | None) else storable(str(value))


_CONVERTERS: dict[str, Callable[[object], object]] = {
    "id": _id,
    "kind": _kind,
    "title": _line,
    "text": _text,
    "published": parse_date,
    "updated": parse_date,
    "version": _string,
    "source": _string,
    "url": _string,
    "thumbnail": _string,
    "language": _string,
    "category": _category,
    "tags": _tags,
    "location": _line,
    "credit": _line,
    "parent": _id,
    "extra": _extra,
}
_FIELD_BY_NAME = {
    folded(name): (field, rank)
    for field in _CONVERTERS
    for rank, name in enumerate((field, *_OTHER_NAMES.get(field, ())))
}
