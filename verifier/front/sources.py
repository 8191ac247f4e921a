"""How many newsrooms stand behind a story, once reprints and spellings are folded together."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from verifier.model.addresses import address_key
from verifier.model.item import Item
from verifier.store import Session
from verifier.store.coverage import Coverages
from verifier.store.items import ItemState

# In a script without spaces, each character stands for a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u2e80-\u9fff]|[^\s\x21-\x2f\x3a-\x40–—‘’“”«»]+")
_OPENING, _PHRASE = 1500, 4
_FEWEST_PHRASES = 8
_SHARED_BY_A_REPRINT = 0.6


class Voice(NamedTuple):
    """A report, and the one whose text it prints: itself, unless it is a reprint."""

    report: ItemState
    first: ItemState
    is_rerun: bool


class Tally(NamedTuple):
    """Reports with no newsroom behind them are one source together, if there is no other."""

    reports: int
    sources: int
    reprints: int
    unattributed: int
    repeats: int


def voices_of(session: Session, oldest_first: Sequence[ItemState]) -> list[Voice]:
    ids = [report.id for report in oldest_first]
    reruns = session.of(Coverages).reruns(ids)
    items = session.documents.items(ids) if len(ids) > 1 else {}
    at_address: dict[str, Voice] = {}
    printed_in: dict[tuple[str, ...], int] = {}
    sizes: list[int] = []
    voices: list[Voice] = []
    for report in oldest_first:
        phrases = _phrases(items[report.id]) if report.id in items else set()
        shared = Counter(printed_in[phrase] for phrase in phrases if phrase in printed_in)
        same = (
            voices[other]
            for other, count in shared.most_common()
            if count >= _SHARED_BY_A_REPRINT * min(len(phrases), sizes[other])
        )
        address = address_key(report.url) or report.id
        earlier = at_address.get(address) or next(same, None)
        first = earlier.first if earlier and earlier.first.newsroom else report
        printed_in |= dict.fromkeys(phrases - printed_in.keys(), len(voices))
        sizes.append(len(phrases))
        voices.append(Voice(report, first, report.id in reruns))
        at_address.setdefault(address, voices[-1])
    return voices


def tally(voices: Sequence[Voice]) -> Tally:
    named = [voice for voice in voices if voice.first.newsroom]
    texts = len({voice.first.id for voice in named})
    newsrooms = len({voice.first.newsroom for voice in named})
    return Tally(
        reports=len(voices),
        sources=max(newsrooms, 1),
        reprints=len(named) - texts,
        unattributed=len(voices) - len(named),
        repeats=texts - newsrooms,
    )


def _phrases(report: Item) -> set[tuple[str, ...]]:
    """A text too short to tell by is known only by the whole of it, with its headline."""
    words = _WORD.findall(report.text[:_OPENING].lower())
    phrases = set(zip(*(words[start:] for start in range(_PHRASE)), strict=False))
    if len(phrases) >= _FEWEST_PHRASES:
        return phrases
    return {("", *_WORD.findall(report.title.lower()), *words)}
