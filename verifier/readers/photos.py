"""Photos as agencies send them: with IPTC-IIM or XMP inside, or XMP in a sidecar."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import PurePath

from lxml import etree
from PIL import ExifTags, Image, IptcImagePlugin
from PIL.ImageFile import ImageFile

from verifier.model.item import MAX_LABEL
from verifier.model.look import Look, preview_address
from verifier.readers.dates import FURTHER_NOTICE, parse_date
from verifier.readers.drafts import Fields, dated
from verifier.readers.fields import to_outcome
from verifier.readers.images import opened
from verifier.readers.outcome import ItemError, Outcome, Record, Refusal, Skip
from verifier.readers.restrictions import is_a_kill_notice
from verifier.readers.safe_xml import describe, local_name, parse

# The numbers of IIM's datasets, by the names that XMP has for them.
_IIM = {
    "title": 5, "subject": 25, "ReleaseDate": 30, "ReleaseTime": 35, "Instructions": 40,
    "DateCreated": 55, "TimeCreated": 60, "creator": 80, "City": 90, "State": 95, "Country": 101,
    "Headline": 105, "Credit": 110, "description": 120,
}  # fmt: skip
_SCHEMAS = "purl.org/dc/", "ns.adobe.com/photoshop/", "iptc.org/std/"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_GENERATED = re.compile("algorithmicMedia|compositeSynthetic", re.IGNORECASE)
_EMBARGO = re.compile(
    r"(?<!no )(?<!not )(?<!not under )\b"
    r"(?:embargo(?:ed)?\b(?![: ]+(?:is |has been )?(?:lifted|none|no\W*$))|hold for release"
    r"|for release(?: on| at)? (?=.{0,20}\d)"
    r"|not for (?:use|publication|release) (?=before|until))(?:\W*(?:until|till|to|before)\b)?"
    r"[\s:]*(.*?)(?:\. |\.?$|[;*\n])",
    re.IGNORECASE,
)
# Unlike a caption, an instruction need not shout to be a kill.
_KILL = re.compile(r"^\W*kill\b|\b(?:picture|photo|image|mandatory|please) kill\b", re.IGNORECASE)
_CLAUSE = re.compile(r"[.;\n]\s+")

Metadata = dict[str, list[str]]


def read_photo(content: bytes, origin: str, sidecar: bytes = b"") -> Iterator[Outcome]:
    """The same name and pixels are the same item, so a new caption is a correction."""
    try:
        image, preview = opened(content)
        inside = image.info.get("xmp") or b""
        fields = _fields(_exif(image) | _iim(image) | _xmp(inside) | _xmp(sidecar))
    except ItemError as error:
        yield Refusal(origin, str(error))
        return
    name, frame = PurePath(origin).name, hashlib.sha256(preview).hexdigest()[:16]
    is_named = "." in name
    key = f"{name[:200]}#{frame[:8]}" if is_named else hashlib.sha256(content).hexdigest()[:24]
    fields["extra"] |= {"file": name} if is_named else {}
    notice = fields.pop("date_notice", None)
    own = {"id": key, "kind": "image", "thumbnail": preview_address(key)}
    outcome = to_outcome(fields | own, origin)
    yield replace(outcome, look=Look(preview)) if isinstance(outcome, Record) else outcome
    if notice:
        yield Skip(origin, f"its date only: {notice}")


def _fields(found: Metadata) -> Fields:
    def first(*names: str) -> str:
        return next((found[name][0] for name in names if name in found), "")

    instructions, caption = first("Instructions"), first("description")
    notes = [*_CLAUSE.split(instructions), first("title")]
    is_killed = _KILL.search(instructions) or any(map(is_a_kill_notice, notes))
    # An object's name is mostly a slug or a number.
    title = first("Headline") or ("" if caption else first("title"))
    credits = dict.fromkeys(filter(None, (first("creator"), first("Credit"))))
    embargoes = _embargo(instructions), _embargo(caption, at_start=True), _moment(found, "Release")
    return {
        "title": title,
        "text": caption,
        "tags": found.get("subject") or ([] if title or caption else ["uncaptioned"]),
        "credit": "/".join(c for c in credits if not any(c != d and c in d for d in credits))[
            :MAX_LABEL
        ],
        "location": ", ".join(filter(None, map(first, ("City", "State", "Country")))),
        **dated(_moment(found, "Created"), first("DateCreated"), first("DateTimeOriginal")),
        "status": "canceled" if is_killed else None,
        "embargoed_until": max(filter(None, embargoes), default=None),
        "extra": ({"generated": True} if _GENERATED.search(first("DigitalSourceType")) else {})
        | ({"instructions": instructions} if instructions else {}),
    }


def _moment(found: Metadata, of: str) -> datetime | None:
    """IIM has the day and the time apart."""
    day, time = (found.get(f"{of}{p}") or found.get(f"{p}{of}") or [""] for p in ("Date", "Time"))
    for spelling in (f"{day[0]}T{time[0]}", day[0]):
        with suppress(ValueError):
            return parse_date(spelling)
    return None


def _embargo(note: str, *, at_start: bool = False) -> datetime | None:
    """One whose end cannot be read holds until further notice."""
    found = _EMBARGO.match(note.lstrip("*( ")) if at_start else _EMBARGO.search(note)
    if not found or (at_start and not found[0][:7].isupper()):
        return None
    with suppress(ValueError):
        return parse_date(re.sub(r"^(\d\d)(\d\d)\b(?![-/])", r"\1:\2", found[1]))
    return FURTHER_NOTICE


def _exif(image: Image.Image) -> Metadata:
    with suppress(Exception):  # Cameras write odd EXIF.
        taken = image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
        return {"DateTimeOriginal": [taken.replace(":", "-", 2)]}
    return {}


def _iim(image: ImageFile) -> Metadata:
    try:
        datasets = IptcImagePlugin.getiptcinfo(image) or {}
    except (OSError, SyntaxError, IndexError):
        raise ItemError("its IPTC metadata is broken, and may hold an embargo") from None
    found = {name: datasets.get((2, number)) or [] for name, number in _IIM.items()}
    lists = {name: each if isinstance(each, list) else [each] for name, each in found.items()}
    return _filled({name: list(map(_decoded, values)) for name, values in lists.items()})


def _decoded(value: bytes | None) -> str:
    """IIM seldom declares its encoding, which is UTF-8 or else the Windows one."""
    try:
        return (value or b"").decode()
    except UnicodeDecodeError:
        return (value or b"").decode("cp1252", "replace")


def _xmp(packet: bytes) -> Metadata:
    if not (packet := packet.strip(b"\0 \r\n\t")):
        return {}
    try:
        root = parse(packet)
    except etree.XMLSyntaxError as error:
        raise ItemError(f"its XMP may hold an embargo, and is {describe(error)}") from None
    found: Metadata = {}
    for description in root.iter(f"{_RDF}Description"):
        if (parent := description.getparent()) is None or local_name(parent) != "RDF":
            continue
        properties = [(str(name), [str(value)]) for name, value in description.attrib.items()]
        for part in description:
            members = [member.text or "" for member in part.iterfind(f"*/{_RDF}li")]
            properties.append(
                (str(part.tag), members or [part.text or part.get(f"{_RDF}resource", "")])
            )
        ours = (each for each in properties if any(schema in each[0] for schema in _SCHEMAS))
        found |= {name.rpartition("}")[2]: values for name, values in ours}
    return _filled(found)


def _filled(found: Metadata) -> Metadata:
    stripped = {name: [value.strip("\0 \r\n\t") for value in each] for name, each in found.items()}
    return {name: kept for name, each in stripped.items() if (kept := list(filter(None, each)))}
