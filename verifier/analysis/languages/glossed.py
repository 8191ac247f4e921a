"""A page's gloss as a page of its own, and what was found there back in the source's words."""

from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from verifier.analysis.page import Page
from verifier.model.gloss import Gloss
from verifier.model.mentions import DateMention, Name, PlaceMention, Quantity, Topic
from verifier.model.profile import TERM, Profile

Mention = TypeVar("Mention", Name, PlaceMention, Quantity, DateMention, Topic)


def glossed_page(page: Page, gloss: Gloss) -> Page:
    return Page(
        text=gloss.text,
        headline=gloss.span_of(page.headline),
        dateline=page.dateline and gloss.span_of(page.dateline),
        passages=list(map(gloss.span_of, page.passages)),
        body=gloss.span_of(page.body),
        file_photo=None,
    )


def in_the_source(profile: Profile, gloss: Gloss) -> Profile:
    """The same profile, with every span moved from the gloss to the words that it came from."""

    def moved(mentions: tuple[Mention, ...]) -> tuple[Mention, ...]:
        return tuple(replace(each, span=gloss.source_span(each.span)) for each in mentions)

    def moved_terms(packed: bytes) -> bytes:
        table = np.frombuffer(packed, TERM).copy()
        starts, ends = gloss.in_source(table["start"], table["start"] + table["length"])
        table["start"], table["length"] = starts, np.minimum(ends - starts, 255)
        return table.tobytes()

    return replace(
        profile,
        gloss=gloss,
        packed_terms=moved_terms(profile.packed_terms),
        packed_word_pairs=moved_terms(profile.packed_word_pairs),
        people=moved(profile.people),
        organizations=moved(profile.organizations),
        sites=moved(profile.sites),
        other_names=moved(profile.other_names),
        places=moved(profile.places),
        quantities=moved(profile.quantities),
        dates=moved(profile.dates),
        topics=moved(profile.topics),
    )
