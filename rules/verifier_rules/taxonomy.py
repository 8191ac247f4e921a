"""The seed's closest taxonomy path, and whether the candidate has its terms.

The nodes of the path that the seed mentions must occur; the rest of the path should.
After Galitsky et al. (2011), section 2.2.
"""

from collections.abc import Iterator
from typing import NamedTuple

from verifier.model.mentions import Topic, Zone
from verifier.model.profile import Profile
from verifier.rule import AGAINST, FOR, Finding, Pair, Side, listed, rule
from verifier_rules._matching import PROMINENCE

# The depth of a node such as sport > team sports > cricket.
_SPECIFIC = 3


class _Verdict(NamedTuple):
    path: tuple[str, ...]
    found: list[tuple[Topic, Topic]]
    lacking: list[Topic]
    should_share: float


@rule(must=FOR, should=FOR, other_subject=AGAINST, other_branch=AGAINST)
def taxonomy(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed, pair.candidate
    ways = [(seed, candidate), (candidate, seed)] if pair.is_between_seeds else [(seed, candidate)]
    verdicts = [(asker, _check(asker, other)) for asker, other in ways if asker.profile.topics]
    if not verdicts:
        yield Finding("must", None, "No subject of the taxonomy is mentioned")
        return

    if met := [(asker, verdict) for asker, verdict in verdicts if not verdict.lacking]:
        asker, verdict = met[0]
        spans = [a.span for a, _ in verdict.found], [b.span for _, b in verdict.found]
        reason = f"Both are about {' > '.join(verdict.path)}"
        yield Finding(
            "must", len(met) / len(ways), reason, *(spans if asker is seed else spans[::-1])
        )
    else:
        subjects = listed(topic.path[-1] for _, verdict in verdicts for topic in verdict.lacking)
        lacking = {asker: [topic.span for topic in verdict.lacking] for asker, verdict in verdicts}
        reason = f"Only one of them speaks of {subjects}"
        yield Finding("must", 0.0, reason, lacking.get(seed, ()), lacking.get(candidate, ()))
    if should := sum(verdict.should_share for _, verdict in verdicts) / len(ways):
        wider = max(verdicts, key=lambda entry: entry[1].should_share)[1].path[0]
        yield Finding("should", should, f"Both touch on the wider subject, {wider}")

    ours, theirs = seed.profile.topics, candidate.profile.topics
    if ours and theirs and {t.path[0] for t in ours}.isdisjoint(t.path[0] for t in theirs):
        reason = f"One is about {ours[0].path[0]}, the other about {theirs[0].path[0]}"
        yield Finding("other_subject", 1.0, reason, [ours[0].span], [theirs[0].span])
    elif fork := _fork(seed.profile, candidate.profile):
        a, b = fork
        reason = f"Within {a.path[0]}, one is about {a.path[-1]}, the other about {b.path[-1]}"
        yield Finding("other_branch", 1.0, reason, [a.span], [b.span])


def _fork(ours: Profile, theirs: Profile) -> tuple[Topic, Topic] | None:
    """Within one subject each leads with a term that must occur, and they have none in common."""
    common = {path[0] for path in ours.subjects.keys() & theirs.subjects if len(path) >= _SPECIFIC}
    here, there = (
        [t for t in side.topics if t.zone < Zone.BODY and len(t.path) >= _SPECIFIC]
        for side in (ours, theirs)
    )
    return next(((a, b) for a in here for b in there if a.path[0] == b.path[0] not in common), None)


def _check(asker: Side, other: Side) -> _Verdict:
    asked = {topic.path: topic for topic in asker.profile.topics}
    leading = {path: topic for path, topic in asked.items() if topic.zone < Zone.BODY} or asked

    def nodes_on(path: tuple[str, ...]) -> list[Topic]:
        return [
            leading[path[:depth]] for depth in range(1, len(path) + 1) if path[:depth] in leading
        ]

    def closeness(path: tuple[str, ...]) -> tuple[float, int, int]:
        return sum(PROMINENCE[t.zone] for t in nodes_on(path)), len(path), leading[path].mentions

    path = max(leading, key=closeness)
    spoken_of = other.profile.subjects
    must = nodes_on(path)
    should = [path[:depth] for depth in range(1, len(path)) if path[:depth] not in leading]
    return _Verdict(
        path,
        [(topic, spoken_of[topic.path]) for topic in must if topic.path in spoken_of],
        [topic for topic in must if topic.path not in spoken_of],
        sum(node in spoken_of for node in should) / len(should) if should else 0.0,
    )
