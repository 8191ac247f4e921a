"""An item as a reader takes it in: headline, dateline, lead and body, without the clutter."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property

from verifier.analysis.english.clutter import bare_text, bare_title, blank
from verifier.analysis.knowledge.background import shipped_background
from verifier.linguistics.sentences import LINE, sentences
from verifier.linguistics.words import FUNCTION_WORDS, WORD, Span, fold
from verifier.model.item import Item
from verifier.model.mentions import Zone
from verifier.model.profile import FIELD_SEPARATOR, fields_of

LEAD_WORDS = 45
_LONGEST_PASSAGE = 450
_LONGEST_HEADLINE = 220

_DATELINE = re.compile(
    r"(?P<place>[A-Z][A-Za-z.'’ -]{2,28}?(?:, [A-Z][A-Za-z. ]{1,18}?)?)?"
    r"(?P<rest>(?:, \w{3,9}\.? \d{1,2}(?:, \d{4})?)?"
    r" ?(?:\([\w./ -]{2,25}\) ?[-–—:]* ?|(?<=[A-Z.]) ?[–—]+ ?|(?<=[A-Z.]) ?-- ?|(?<=[A-Z.]) - ))"
    r"(?=[A-Z0-9“\"])"
)
_FILE_PHOTO = re.compile(
    r"\bFILE(?: PHOTO)?(?= ?[-–—:])|\b(?:[Ff]ile|[Aa]rchive) (?:photo|footage)"
)
_AFTER_A_WORD = re.compile(r"(?<=[a-z,] )[A-Z][\w'’]*")


@dataclass(frozen=True)
class Page:
    """`text` has the offsets of `Profile.content`, with clutter blanked and capitals tamed."""

    text: str
    headline: Span
    dateline: Span | None
    passages: list[Span]
    body: Span
    file_photo: Span | None

    def zone(self, position: int) -> Zone:
        if position < self.headline[1]:
            return Zone.HEADLINE
        in_lead = position < self.lead_end or position >= self.body[1]
        return Zone.LEAD if in_lead else Zone.BODY

    @property
    def lead_end(self) -> int:
        return self.passages[-1][1] if self.passages else 0

    @cached_property
    def opening(self) -> str:
        """The first few hundred words, with the tags of a text that is short."""
        return " ".join(self.text[:1500].split())


def lay_out(item: Item, furniture: Container[str] = ()) -> Page:
    fields = fields_of(item)
    labels = [text for name, text in fields.items() if name not in ("title", "text", "category")]
    body = bare_text(item, furniture)
    title = blank(item.title) if item.title in furniture and body.strip() else bare_title(item)
    start = len(title) + len(FIELD_SEPARATOR)

    dateline = None
    for line, _ in zip(LINE.finditer(body), range(3), strict=False):
        if match := _DATELINE.match(body, line.start()):
            body = body[: match.start("rest")] + blank(match["rest"]) + body[match.end() :]
            dateline = start + match.start(), start + match.start("rest")
            break

    first_line = LINE.search(body)
    if not title.strip() and first_line:
        body = _with_normal_capitals(first_line[0], body[first_line.end() :]).join(
            (body[: first_line.start()], body[first_line.end() :])
        )
    text = FIELD_SEPARATOR.join([_with_normal_capitals(title, body), body, *labels])
    first, last = len(title) - len(title.lstrip()), len(title.rstrip())
    passages = [(first, min(last, first + _LONGEST_PASSAGE))] if last else []
    passages += _lead(text, (start, start + len(body)), dateline)
    headline = passages[0] if passages else (0, 0)
    if not title.strip():
        headline = next(sentences(text, "en", *headline), headline)
    file_photo = None if item.kind.is_seed else _FILE_PHOTO.search(f"{item.title}\n\n{item.text}")
    return Page(
        text=text,
        headline=(headline[0], min(headline[1], headline[0] + _LONGEST_HEADLINE)),
        dateline=dateline if dateline and dateline[0] < dateline[1] else None,
        passages=passages,
        body=(start, start + len(body)),
        file_photo=file_photo.span() if file_photo else None,
    )


def _with_normal_capitals(headline: str, body: str) -> str:
    """Title Case And CAPITALS make every word look like a name; the body knows which are."""
    words = [word for word in WORD.findall(headline) if len(word) > 3 and word[0].isalpha()]
    if len(words) < 3 or sum(word[0].isupper() for word in words) < 0.85 * len(words):
        return headline
    ordinary = shipped_background().ordinary_words
    names = {fold(name): name for name in _AFTER_A_WORD.findall(body[:3000])}
    is_shouted = headline.isupper()

    def normal(match: re.Match[str]) -> str:
        word, plain = match[0], fold(match[0])
        if word.isupper() and len(word) > 1 and not is_shouted:
            return word
        is_name = plain not in FUNCTION_WORDS and (plain in names or plain not in ordinary)
        recased = word.lower() if not is_name else word.capitalize() if is_shouted else word
        return recased if len(recased) == len(word) else word

    return WORD.sub(normal, headline)


def _lead(text: str, body: Span, dateline: Span | None) -> Iterator[Span]:
    """Whole sentences from the top, a paragraph at a time, until there are enough words."""
    wanted = LEAD_WORDS
    for line in LINE.finditer(text, *body):
        start, end = line.start(), line.start() + len(line[0].rstrip())
        if dateline and start == dateline[0]:
            start = end - len(text[dateline[1] : end].lstrip())
        end = min(end, start + _LONGEST_PASSAGE)
        stops = (stop for _, stop in sentences(text, "en", start, end))
        end = next((stop for stop in stops if text.count(" ", start, stop) >= wanted - 10), end)
        yield start, end
        wanted -= max(text.count(" ", start, end), 4)
        if wanted <= 10:
            return
