"""WebVTT and SRT, as the text of the video that their file is named after."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

import pysubs2

from verifier.readers.fields import to_outcome
from verifier.readers.lines import MAX_DOCUMENT, TOO_LONG, Line
from verifier.readers.markup import words_of
from verifier.readers.outcome import Outcome, Record, Refusal

_NAME = re.compile(
    r"(.+?)(?:\.([a-z]{2}(?:[-_]\w+)?))?(?:\.(?:mp4|mov|webm|mkv))?\.(?:vtt|srt)", re.I
)
# A comment or a cue's name, neither of which is spoken.
_UNSPOKEN = re.compile(r"^NOTE\b.*(?:\n.+)*|(?<=\n\n)(?!.*-->).+\n(?=.*-->)", re.MULTILINE)


def read_subtitles(lines: Iterable[Line], origin: str) -> Iterator[Outcome]:
    if not (named := _NAME.fullmatch(PurePath(origin).name)):
        yield Refusal(origin, "subtitles need their video's id as a name, such as ID.vtt")
        return
    parts, length = [], 0
    for line in lines:
        parts.append(line.text.rstrip())
        if line.too_long or (length := length + len(line.text)) > MAX_DOCUMENT:
            yield Refusal(origin, f"the document {TOO_LONG}")
            return
    content = "\n".join(parts)
    is_vtt = content.startswith("WEBVTT")
    content = _UNSPOKEN.sub("", content) if is_vtt else content
    cues = pysubs2.SSAFile.from_string(content, "vtt" if is_vtt else "srt")
    spoken = (words_of(re.sub("<[^>]*>", "", row)) for c in cues for row in c.plaintext.split("\n"))
    # Rolling captions show each line twice.
    text = " ".join(row for row, _ in groupby(filter(None, spoken)))
    outcome = to_outcome(
        {"id": named[1], "kind": "video", "text": text, "language": named[2]}, origin
    )
    yield replace(outcome, is_subtitles=True) if isinstance(outcome, Record) else outcome
