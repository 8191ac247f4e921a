"""From items to profiles."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from verifier.analysis import models
from verifier.analysis.embedder import MOST_TOKENS, TOKENS
from verifier.analysis.english.dates import find_dates
from verifier.analysis.english.names import acronyms, find_names, gather, given_names
from verifier.analysis.english.places import resolve_places
from verifier.analysis.english.quantities import find_quantities
from verifier.analysis.furniture import Furniture
from verifier.analysis.knowledge.background import background_digest
from verifier.analysis.knowledge.gazetteer import shipped_gazetteer
from verifier.analysis.knowledge.known_names import KnownNames
from verifier.analysis.knowledge.packing import unit
from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.analysis.languages.detection import identifier, language_of
from verifier.analysis.languages.glossed import glossed_page, in_the_source
from verifier.analysis.languages.glossing import gloss, in_english
from verifier.analysis.languages.lexicon import lexicon_of
from verifier.analysis.page import Page, lay_out
from verifier.analysis.wording import Wording
from verifier.linguistics.generalization import Parse
from verifier.linguistics.language_names import LANGUAGES
from verifier.linguistics.sentences import LINE
from verifier.linguistics.syntax import Token, Tree
from verifier.model.item import Item
from verifier.model.profile import NO_EMBEDDING, Gate, Profile, pack_embedding

# Raise it with any change that makes a profile come out differently; stored ones are then rebuilt.
REVISION = 3
_FEWEST_TERMS = 2
_LONGER_THAN_A_SUMMARY = 700
_SHARE_OF_A_GLOSS, _SHARE_OF_BARE_NAMES = 0.65, 0.35


class Job(NamedTuple):
    """An item, and what in it is only its source's furniture."""

    item: Item
    furniture: Collection[str] = ()


class _Reading(NamedTuple):
    """What the models made of a page or, as a `gate`, why they could not."""

    language: str
    tokens: Sequence[Token] = ()
    embedding: bytes = NO_EMBEDDING
    gate: Gate | None = None


class Analyzer:
    def __init__(
        self,
        model_folder: Path,
        taxonomy: Taxonomy,
        known: KnownNames,
        senses: Senses | None = None,
        languages: Collection[str] = (),
    ) -> None:
        self.languages = frozenset(languages or LANGUAGES)
        self._folder = model_folder
        self._multilingual = models.multilingual(model_folder)
        self._parser = models.parser(model_folder)
        self._embedder = models.embedder()
        self._gazetteer = shipped_gazetteer()
        self._taxonomy = taxonomy
        self._known = known
        self._senses = senses
        knowledge = background_digest(), taxonomy.digest, known.digest
        self.version = "-".join([str(REVISION), *knowledge, *([senses.digest] if senses else [])])

    def __reduce__(self) -> tuple[type["Analyzer"], tuple[object, ...]]:
        """Another process loads the models for itself."""
        return Analyzer, (self._folder, self._taxonomy, self._known, self._senses, self.languages)

    def prepare_to_serve(self) -> None:
        """Load what only rare items need, and from now on never wait for a download."""
        identifier()
        self._multilingual.downloads_in_background = True

    def has_multilingual_model(self) -> bool:
        return self._multilingual.get() is not None

    def analyze(self, items: Sequence[Item], furniture: Furniture | None = None) -> list[Profile]:
        return self.read([Job(item, furniture.within(item) if furniture else ()) for item in items])

    def read(self, jobs: Sequence[Job]) -> list[Profile]:
        if not jobs:
            return []
        items, pages = [job.item for job in jobs], [lay_out(*job) for job in jobs]
        languages = [language_of(p.opening, i.language) for i, p in zip(items, pages, strict=True)]
        parses = self._parser.parse(
            [
                (p.text, p.passages * (code == "en"))
                for p, code in zip(pages, languages, strict=True)
            ]
        )
        # One model at a time keeps its weights in the processor's cache.
        readings = list(map(self._embedded, pages, languages, parses))
        return list(map(self._profile, items, pages, readings))

    def reread(self, profile: Profile, furniture: Furniture) -> Profile:
        """Another analyzer's profile, with this one's knowledge. No model runs."""
        page = lay_out(profile.item, furniture.within(profile.item))
        gate = profile.gate if profile.is_unread else None
        reading = _Reading(profile.language, profile.tokens, profile.packed_embedding, gate)
        return self._profile(profile.item, page, reading)

    def parse(self, text: str) -> Parse:
        """All of a short text, where `analyze` would parse only its lead."""
        (tokens,) = self._parser.parse([(text, [line.span() for line in LINE.finditer(text)])])
        return Parse(tokens, Tree(tokens).phrases())

    def _embedded(self, page: Page, language: str, tokens: list[Token]) -> _Reading:
        if language not in self.languages:
            return _Reading(language, gate=Gate.UNSUPPORTED_LANGUAGE)
        if language == "en":
            return _Reading(language, tokens, pack_embedding(self._embedder.embed(page.opening)))
        if not (multilingual := self._multilingual.get()):
            return _Reading(language, gate=Gate.AWAITING_MODEL)
        # One model knows the language, and the other what tells events apart.
        length = MOST_TOKENS if len(page.text) > _LONGER_THAN_A_SUMMARY else TOKENS
        share = _SHARE_OF_A_GLOSS if lexicon_of(language).translates else _SHARE_OF_BARE_NAMES
        vector = share * unit(self._embedder.embed(in_english(page.opening, language), length))
        vector += (1 - share) * unit(multilingual.embed(page.opening, length))
        return _Reading(language, tokens, pack_embedding(vector))

    def _profile(self, item: Item, source: Page, reading: _Reading) -> Profile:
        """Other languages are read through their gloss."""
        is_glossed = reading.language != "en" and reading.language in LANGUAGES
        glossed = gloss(source.text, reading.language) if is_glossed else None
        page = glossed_page(source, glossed) if glossed else source
        wording = Wording(page)
        terms = wording.terms()
        names = find_names(page, self._gazetteer, self._known)
        senses = self._senses if reading.language == "en" else None
        profile = Profile(
            item=item,
            version=self.version,
            language=reading.language,
            text_key=(Wording(source) if glossed else wording).text_key(item),
            gate=reading.gate or (Gate.TOO_LITTLE_TEXT if len(terms) < _FEWEST_TERMS else None),
            headline=source.headline,
            file_photo=source.file_photo,
            packed_terms=terms.tobytes(),
            packed_word_pairs=wording.word_pairs().tobytes(),
            packed_embedding=reading.embedding,
            tokens=tuple(reading.tokens),
            phrases=Tree(reading.tokens).phrases(),
            people=gather(names.people, page, given_names),
            organizations=gather(names.organizations, page, acronyms),
            sites=gather(names.sites, page, lambda words: ()),
            other_names=gather(names.others, page, acronyms),
            places=resolve_places(names.places, page, self._gazetteer),
            quantities=find_quantities(page),
            dates=find_dates(page, item.published.date() if item.published else None),
            topics=wording.topics(self._taxonomy),
            senses=senses.ambiguous_words(page.text, (0, page.lead_end)) if senses else (),
        )
        return in_the_source(profile, glossed) if glossed else profile
