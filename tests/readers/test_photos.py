import io
import struct
import zlib

import pytest
from PIL import Image

from tools.demo_pictures import as_jpeg, fire
from verifier.readers import Record, Refusal, read_inputs, read_message
from verifier.readers.dates import FURTHER_NOTICE

SMALL = fire().reduce(4)


def with_iim(datasets):
    block = b"".join(struct.pack(">BBBH", 0x1C, 2, n, len(value)) + value for n, value in datasets)
    segment = b"Photoshop 3.0\0" + b"8BIM\x04\x04\0\0" + struct.pack(">I", len(block)) + block
    return b"\xff\xd8\xff\xed" + struct.pack(">H", len(segment) + 2) + segment + as_jpeg(SMALL)[2:]


def photo(content):
    (record,) = read_message(content, "a.jpg")
    return record.item


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_iim_gives_the_photos_fields(encoding):
    said = [(120, "Brand in Köln"), (80, "Ida Voss"), (110, "NWA"), (25, "fire"), (25, "night")]
    said += [(90, "Köln"), (101, "Germany"), (55, "20260304"), (60, "233000+0100"), (5, "4711")]
    item = photo(with_iim((number, text.encode(encoding)) for number, text in said))
    assert (item.kind, item.title, item.text) == ("image", "", "Brand in Köln")
    assert (item.credit, item.tags, item.location) == (
        "Ida Voss/NWA",
        ("fire", "night"),
        "Köln, Germany",
    )
    assert item.published.isoformat() == "2026-03-04T22:30:00+00:00"


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_sidecar_wins_and_a_preview_has_no_metadata(tmp_path, format):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (53.0, 47.0, 0.0)
    SMALL.save(tmp_path / f"a.{format.lower()}", format, exif=exif)
    (tmp_path / "a.xmp").write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><RDF xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<Description xmlns:dc="http://purl.org/dc/elements/1.1/" '
        'xmlns:e="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">'
        "<dc:description><Alt><li>A mill burns.</li></Alt></dc:description><e:DigitalSourceType>"
        "http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia"
        "</e:DigitalSourceType></Description></RDF></x:xmpmeta>"
    )
    (record,) = read_inputs([str(tmp_path)])
    assert (record.item.text, record.item.extra["generated"]) == ("A mill burns.", True)
    preview = Image.open(io.BytesIO(record.look.preview))
    assert not preview.getexif() and "xmp" not in preview.info


@pytest.mark.parametrize(
    ("instructions", "status", "until"),
    [
        ("Editorial use only. No embargo.", "usable", None),
        ("EMBARGOED UNTIL 2031-05-01T06:00Z. No archive.", "usable", 2031),
        ("Embargoed to 0001 BST Thursday May 1, 2031", "usable", 2031),
        ("HOLD FOR RELEASE until the verdict", "usable", FURTHER_NOTICE.year),
        ("MANDATORY KILL: the caption is wrong", "canceled", None),
        ("Editorial use only. PICTURE KILL", "canceled", None),
        ("Mandatory kill: remove from all systems", "canceled", None),
        ("Please kill this picture", "canceled", None),
        ("FOR RELEASE 1 FEBRUARY 2031", "usable", 2031),
        ("Embargo: none", "usable", None),
        ("Not under embargo", "usable", None),
        ("Killarney papers OUT", "usable", None),
    ],
)
def test_special_instructions_hold_a_photo_back(instructions, status, until):
    item = photo(as_jpeg(SMALL, description="A mill burns.", Instructions=instructions))
    assert (item.status, item.embargoed_until and item.embargoed_until.year) == (status, until)


def test_a_broken_or_outsize_image_is_refused():
    header = b"IHDR" + struct.pack(">IIBBBBB", 9000, 9000, 8, 2, 0, 0, 0)
    huge = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header))
    for content, cause in ((as_jpeg(SMALL)[:-2000], "cut off"), (huge + b"\0\0\0\0IDAT", "limit")):
        (refusal,) = read_message(content, "a.jpg")
        assert isinstance(refusal, Refusal) and cause in refusal.cause


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "clip.en.vtt",
            "\ufeffWEBVTT\n\nNOTE not spoken\n\nfirst\n00:01.000 --> 00:02.000\n<v Ida>The mill"
            "\n\nsecond\n00:02.000 --> 00:03.000 align:start\nThe mill\n<c>is burning.</c>\n",
        ),
        (
            "clip.srt",
            "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>The mill</i>\r\n\r\n"
            "2\r\n00:00:02,000 --> 00:00:03,000\r\nis burning.\r\n",
        ),
    ],
)
def test_subtitles_give_what_is_spoken(name, content):
    (record,) = read_message(content.encode(), name)
    assert (record.item.id, record.item.kind, record.item.text) == (
        "clip",
        "video",
        "The mill is burning.",
    )


@pytest.mark.parametrize(
    ("path", "kinds"), [("photos/7", ["image"]), ("news/7", ["article", "image"])]
)
def test_a_photo_feed_gives_photos(path, kinds):
    feed = f"""<rss xmlns:media="http://search.yahoo.com/mrss/"><channel><link>https://a.example</link>
    <item><title>Mill fire</title><link>https://a.example/{path}</link>
    <description>The mill burns.</description><media:content url="https://a.example/7.jpg">
    <media:description>The mill burns.</media:description></media:content></item></channel></rss>"""
    records = [each for each in read_message(feed.encode(), "feed") if isinstance(each, Record)]
    assert [record.item.kind for record in records] == kinds
