"""The models, knowledge, rules and weights that judge."""

from collections.abc import Mapping
from dataclasses import dataclass

from verifier.analysis.analyzer import Analyzer
from verifier.analysis.knowledge.known_names import KnownNames
from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.rule import Rule
from verifier.scoring.chain import Chain
from verifier.scoring.registry import installed_rules
from verifier.scoring.weights import Weights
from verifier.settings import Settings
from verifier.store import Session
from verifier.store.versions import Asset


@dataclass(frozen=True)
class Engine:
    analyzer: Analyzer
    chain: Chain
    settings: Settings
    versions: Mapping[Asset, int]

    @classmethod
    def load(
        cls, settings: Settings, session: Session | None = None, rules: list[Rule] | None = None
    ) -> "Engine":
        """A file in the settings wins over the store's active version, and that over ours."""
        versions = session.versions.active() if session else {}

        def stored(asset: Asset) -> bytes | None:
            return (
                session.versions.content(asset, versions[asset])
                if session and asset in versions
                else None
            )

        if settings.weights:
            label, weights = "file", Weights.load(settings.weights)
        elif content := stored(Asset.WEIGHTS):
            label, weights = f"v{versions[Asset.WEIGHTS]}", Weights.parse(content.decode())
        else:
            label, weights = "shipped", Weights.load()

        if settings.taxonomy:
            taxonomy = Taxonomy.load(settings.taxonomy)
        elif content := stored(Asset.TAXONOMY):
            taxonomy = Taxonomy.parse(content.decode())
        else:
            taxonomy = Taxonomy.load()

        names = KnownNames.from_bytes(content) if (content := stored(Asset.NAMES)) else KnownNames()
        senses = Senses.from_bytes(content) if (content := stored(Asset.SENSES)) else None
        analyzer = Analyzer(settings.models, taxonomy, names, senses, settings.languages)
        chain = Chain(rules or installed_rules(), weights, label, analyzer.version)
        return cls(analyzer, chain, settings, versions)

    def current(self, session: Session) -> "Engine":
        """This engine or, if other versions have been activated, one with those."""
        if session.versions.active() == self.versions:
            return self
        return Engine.load(self.settings, session, self.chain.rules)
