"""From items to profiles."""

from collections.abc import Sequence
from pathlib import Path

from verifier.analysis import models
from verifier.analysis.english.dates import find_dates
from verifier.analysis.english.names import acronyms, find_names, gather, given_names
from verifier.analysis.english.places import resolve_places
from verifier.analysis.english.quantities import find_quantities
from verifier.analysis.furniture import Furniture
from verifier.analysis.knowledge.background import background_digest
from verifier.analysis.knowledge.known_names import KnownNames
from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.analysis.language import identifier, is_foreign
from verifier.analysis.page import LINE, Page, lay_out
from verifier.analysis.wording import Wording
from verifier.linguistics.generalization import Parse
from verifier.linguistics.syntax import Token, Tree
from verifier.model.item import Item
from verifier.model.profile import Gate, Profile, pack_embedding

# Raise it with any change that makes a profile come out differently; stored ones are then rebuilt.
_REVISION = 2
_FEWEST_TERMS = 2


class Analyzer:
    def __init__(
        self,
        model_folder: Path,
        taxonomy: Taxonomy,
        known: KnownNames,
        senses: Senses | None = None,
    ) -> None:
        self._parser = models.parser(model_folder)
        self._embedder = models.embedder(model_folder)
        self._gazetteer = models.gazetteer(model_folder)
        self._taxonomy = taxonomy
        self._known = known
        self._senses = senses
        knowledge = background_digest(), taxonomy.digest, known.digest
        self.version = "-".join([str(_REVISION), *knowledge, *([senses.digest] if senses else [])])

    def load_everything(self) -> None:
        """Also what only rare items need, so that a service has its full size from the start."""
        identifier()

    def analyze(self, items: Sequence[Item], furniture: Furniture | None = None) -> list[Profile]:
        if not items:
            return []
        pages = [lay_out(item, furniture.within(item) if furniture else ()) for item in items]
        parses = self._parser.parse([(page.text, page.passages) for page in pages])
        # One model at a time keeps its weights in the processor's cache.
        embeddings = [pack_embedding(self._embedder.embed(page.opening)) for page in pages]
        return list(map(self._profile, items, pages, parses, embeddings))

    def reread(self, profile: Profile, furniture: Furniture) -> Profile:
        """Another analyzer's profile, with this one's knowledge. No model runs."""
        page = lay_out(profile.item, furniture.within(profile.item))
        return self._profile(profile.item, page, list(profile.tokens), profile.packed_embedding)

    def parse(self, text: str) -> Parse:
        """All of a short text, where `analyze` would parse only its lead."""
        (tokens,) = self._parser.parse([(text, [line.span() for line in LINE.finditer(text)])])
        return Parse(tokens, Tree(tokens).phrases())

    def _profile(self, item: Item, page: Page, tokens: list[Token], embedding: bytes) -> Profile:
        wording = Wording(page)
        terms = wording.terms()
        names = find_names(page, self._gazetteer, self._known)
        gate = None
        if is_foreign(page.opening[:400], item.language):
            gate = Gate.UNSUPPORTED_LANGUAGE
        elif len(terms) < _FEWEST_TERMS:
            gate = Gate.TOO_LITTLE_TEXT
        return Profile(
            item=item,
            version=self.version,
            text_key=wording.text_key(item),
            gate=gate,
            headline=page.headline,
            file_photo=page.file_photo,
            packed_terms=terms.tobytes(),
            packed_word_pairs=wording.word_pairs().tobytes(),
            packed_embedding=embedding,
            tokens=tuple(tokens),
            phrases=Tree(tokens).phrases(),
            people=gather(names.people, page, given_names),
            organizations=gather(names.organizations, page, acronyms),
            sites=gather(names.sites, page, lambda words: ()),
            other_names=gather(names.others, page, acronyms),
            places=resolve_places(names.places, page, self._gazetteer),
            quantities=find_quantities(page),
            dates=find_dates(page, item.published.date() if item.published else None),
            topics=wording.topics(self._taxonomy),
            senses=self._senses.ambiguous_words(page.text, (0, page.lead_end))
            if self._senses
            else (),
        )
