"""A report's headline, without the name of its publisher."""

import re

from verifier.model.item import Item
from verifier.model.outlets import host_of, outlet_key
from verifier.store import Session
from verifier.store.coverage import Coverages
from verifier.store.items import ItemState

_SEPARATOR = re.compile(r"( [-–—|·•»]+ | :: |\s*[｜_]\s*|(?<![\x00-\u2e7f])[-|]|: )")
_LONGEST_STAND_IN = 200
_LONGEST_NAME, _FEWEST_LETTERS_LEFT = 45, 10
_OTHERS_COMPARED = 8


def headline_of(session: Session, report: ItemState, item: Item) -> str:
    """A part at either end goes if it names the outlet, or ends its other headlines too."""
    parts = _SEPARATOR.split(item.title)
    if len(parts) == 1:
        return item.title or " ".join(item.text[:_LONGEST_STAND_IN].split())
    others = session.documents.items(session.of(Coverages).beside(report, _OTHERS_COMPARED))
    titles = [other.title for other in others.values() if other.title != item.title]
    names = {outlet_key(name) for name in (item.source, host_of(item.url or "")) if name}

    def is_the_outlet(part: str) -> bool:
        key = outlet_key(part)
        initials = "".join(outlet_key(word)[:1] for word in part.split() if word.lower() != "the")
        is_short_for = len(initials) > 2 and part.istitle() and initials in names
        return bool(key) and (key in names or is_short_for)

    def may_go(part: str, rest: list[str]) -> bool:
        return len(part) <= _LONGEST_NAME and len("".join(rest)) >= _FEWEST_LETTERS_LEFT

    while len(parts) > 1 and may_go(parts[-1], parts[:-2]):
        separator, last = parts[-2:]
        is_repeated = separator != ": " and any(separator + last in title for title in titles)
        is_a_label = separator.strip() in ("|", "｜") and len(last) < len("".join(parts[:-2]))
        if not (is_the_outlet(last) or is_repeated or is_a_label):
            break
        del parts[-2:]
    if len(parts) > 1 and may_go(parts[0], parts[2:]):
        is_repeated = "|" in parts[1] and any(t.startswith(parts[0] + parts[1]) for t in titles)
        if is_the_outlet(parts[0]) or is_repeated:
            del parts[:2]
    return "".join(parts).strip()
