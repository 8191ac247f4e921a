"""A store filled with made-up decisions whose truth is known, and editors who know it."""

import math
import random
import time
from itertools import count
from unittest import mock

from msgspec.structs import replace

from verifier.audit import audits
from verifier.audit.report import report
from verifier.audit.settings import DAY, QualitySettings
from verifier.editorial.verdicts import give_verdict
from verifier.model.decision import Decision, Outcome, Row, pair_id
from verifier.model.item import Item, Kind
from verifier.scoring.chain import weigh
from verifier.scoring.weights import Curve, KindWeights, Weights
from verifier.serving.publishing import publish
from verifier.store.audits import Answer
from verifier.store.items import ItemState, Visibility
from verifier.store.writers.said import Said

SETTINGS = QualitySettings()


def weights(likeness=1.0, noise=1.0, prior=0.0, threshold=0.0):
    """The true log-odds are the likeness alone, so the default weights are misled by noise."""
    slopes = {"likeness.value": likeness, "noise.value": noise}
    curves = {name: Curve((-20.0, 20.0), (-20.0 * s, 20.0 * s)) for name, s in slopes.items()}
    return Weights.of(dict.fromkeys(Kind, KindWeights(prior, threshold, curves)))


class Newsroom:
    def __init__(self, store):
        self.store = store
        self.truth = {}
        self.decisions = []
        self._chance = random.Random(0)
        self._numbers = count()

    def decide(
        self,
        pairs,
        *,
        related=None,
        likeness=None,
        source="wire",
        days_ago=0,
        by="shipped",
        language="en",
    ):
        """Log decisions on new photos. By default likeness is random, and the truth follows it."""
        made, items = [], []
        for _ in range(pairs):
            number = next(self._numbers)
            seed = Item(id=f"a{number}", title=f"Article {number}", source="desk")
            photo = Item(id=f"p{number}", kind="image", text=f"Photo {number}", source=source)
            items += seed, photo
            value = self._chance.gauss(0, 4) if likeness is None else likeness
            noise = self._chance.gauss(0, 2) if likeness is None else 0.0
            is_related = self._chance.random() < 1 / (1 + math.exp(-value))
            self.truth[photo.id] = is_related if related is None else related
            rows = (
                Row("prior", "image", None, 0, ""),
                Row("likeness", "value", round(value, 4), 0, "Alike"),
                Row("noise", "value", round(noise, 4), 0, "Noisy"),
            )
            ids = pair_id(seed.id, photo.id), seed.id, photo.id
            blank = Decision(*ids, Kind.IMAGE, Outcome.FAILED, 0, 0, 0, None, "", rows)
            made.append(weigh(blank, weights(), f"{by}-0"))
        with self.store.writing() as session:
            session.of(Said).save_contents(items)
            session.of(Said).save_states(
                ItemState(
                    id=item.id,
                    kind=item.kind,
                    source=item.source,
                    visibility=Visibility.LIVE,
                    language=language if item.kind is Kind.IMAGE else "en",
                )
                for item in items
            )
            with mock.patch("time.time", return_value=time.time() - days_ago * DAY):
                made = publish(session, (), made)
        self.decisions += made
        return made

    def give_verdicts(self, decisions):
        with self.store.writing() as session:
            for decision in decisions:
                verdict = Outcome.PASSED if self.truth[decision.candidate] else Outcome.FAILED
                give_verdict(session, "ana", decision.seed, decision.candidate, verdict)

    def draw(self, editor="ana"):
        return audits.draw(self.store, editor, SETTINGS)

    def audit(self, most=math.inf):
        """Answer truthfully, and return the questions."""
        asked = []
        while len(asked) < most and (question := self.draw()):
            answer = Answer.RELATED if self.truth[question.candidate] else Answer.UNRELATED
            audits.answer(self.store, question.id, "ana", answer)
            asked.append(question)
        return asked

    def photos(self):
        (part,) = report(self.store, SETTINGS).kinds
        return part

    def true_rates(self, used):
        """The false-positive rate and the recall that these weights would have."""
        passed = [self.truth[d.candidate] for d in self.decisions if weigh(d, used, "").passed]
        return 1 - sum(passed) / len(passed), sum(passed) / sum(self.truth.values())


def same_story(one, other):
    """The truth about the demo's items, whose ids begin with their story."""
    return one.split("-")[:2] == other.split("-")[:2]


def with_thresholds(used, threshold):
    kinds = {kind: replace(ours, threshold=threshold) for kind, ours in used.kinds.items()}
    return replace(used, kinds=kinds)
