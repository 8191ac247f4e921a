"""Where sentences begin and end, in any language."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from verifier.linguistics.words import Span

LINE = re.compile(r"\S[^\n]*")
# The library cuts into the bytes of these, and panics.
_ODD_SPACE = re.compile(r"[^\S ]")
# Outside English the library knows few abbreviations, and no ordinals such as "1. FC Köln".
_TOO_SHORT_TO_END = re.compile(r"(?<![\w'’-])(?:[^\W\d]|[A-Z][a-z]{1,2}|\d\d?)\.$")
# Titles and the like, which stand before a name or a number.
_NEVER_LAST = re.compile(
    r"(?<![\w'’-])(?:Prof(?:a|ª|ssa)?|Dott|Dres|Dipl|Doç|Univ|Mons|Gral|Excm[oa]|Mlle|Mme|Srta"
    r"|Lt|Col|Gen|Maj|Capt|Cpl|Sgt|Adm|Brig|Cmdr|Det|Insp|Supt|Gov|Sen|Rep|Rev|Hon|Pres|Atty|Asst"
    r"|Amb|Fr|Mt|Ft|[Vv]s|prof|bzw|ca|проф|ген|ул|им|डॉ|प्रो)\.$"
)


def sentences(
    text: str, language: str = "en", start: int = 0, end: int | None = None
) -> Iterator[Span]:
    """Without the space around them. None runs past a line's end, or ends inside a quotation."""
    for line in LINE.finditer(text, start, len(text) if end is None else end):
        first, last = line.start(), line.start() + len(line[0].rstrip())
        for found in get_sentence_boundaries(language, _ODD_SPACE.sub(" ", text[first:last]))[:-1]:
            words, after = found["text"].rstrip(), line.start() + found["end_index"]
            goes_on = (
                text[after : after + 1].islower()
                or (language != "en" and words[-1:] == "." and text[after : after + 1].isdigit())
                or _NEVER_LAST.search(words[-9:])
                or (language != "en" and _TOO_SHORT_TO_END.search(words[-5:]))
            )
            if words and not goes_on:
                yield first, line.start() + found["start_index"] + len(words)
                first = last - len(text[after:last].lstrip())
        if first < last:
            yield first, last


def split_sentences(text: str, language: str = "en") -> list[str]:
    return [text[start:end] for start, end in sentences(text, language)]
