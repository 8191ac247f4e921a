"""Tells a straight news report from opinion, live blogs and the like, by how it is labelled."""

import re

_GENRES = "opinion|comment|commentary|column|editorial|analysis|letters?|review|blog|podcast|live"
_LABEL = re.compile(rf"(?:{_GENRES})s?(?:[- ](?:news|blog|updates))?", re.IGNORECASE)
_HEADLINE = re.compile(
    rf"^(?:{_GENRES}|explainer|watch|video|listen|(?:in )?(?:photos|pictures)|gallery)\s*[:|–—-] ?"
    rf"|[|–—-] (?:{_GENRES}|video(?: \w+)?|in pictures|as it happened)$"
    r"|\b(?:live(?: updates| blog| news)?|latest(?: updates| news)?) ?[:–—]|\blive updates\b"
    r"|^the (?:\w+ ){1,2}view(?: on |:)"
    r"|^(?:why|how|what|who|when|where)\b(?-i:(?<![A-Z]{2}))|\bwhat (?:we|you)\b|\?",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"(?<!\w)['‘“\"].*?['’”\"](?!\w)")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?)\b")
_COLUMNIST = re.compile(r" \| [A-Z][\w’'-]+ [A-Z][\w’'-]+$|^(?:[A-Z’'-]{2,} ){1,2}[A-Z’'-]{3,}: ")


def is_straight_news(headline: str, labels: list[str]) -> bool:
    """`labels` are its section and tags, and the folders of its address."""
    own_words = _QUOTATION.sub("", headline.strip())
    says_otherwise = (cue.search(own_words) for cue in (_HEADLINE, _FIRST_PERSON, _COLUMNIST))
    return not any(says_otherwise) and not any(map(_LABEL.fullmatch, labels))
