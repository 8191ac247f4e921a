"""Finds an item by its web address, however that was dressed up on its way."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from verifier.store import Session
from verifier.store.browsing import Browsing
from verifier.store.items import ItemState

_ADDRESS = re.compile(r"https?://\S+|[\w-]+(?:\.[\w-]+)+/\S*", re.IGNORECASE)
_TRACKING = re.compile(
    r"(?:utm|at|mc|ns|pk|mtm|hsa|vero|oly|guce|wt)[_.]\w+|\w*clid|msclkid|[gw]braid|_ga|_gl|_hs\w+"
    r"|igsh(?:id)?|ocid|icid|ncid|cvid|s_cid|cmpid|smid|mbid|mibextid|srsltid|taid|(?:int)?cmp|ito"
    r"|xtor|mkt_tok|smtyp|guccounter|ref_(?:src|url)",
    re.IGNORECASE,
)


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def at_address(session: Session, url: str) -> ItemState | None:
    """Scheme, www, a last slash, a fragment and tracking parameters make no difference."""
    if not (wanted := _essence(url)):
        return None
    host, path, query = wanted
    # The stored address may escape its characters otherwise, so only a plain run is searched for.
    runs = re.findall(r"[a-zA-Z0-9./_-]+", " ".join([host + path, *(v for _, v in query)]))
    found = session.of(Browsing).with_url_containing(runs) if runs else []
    matches = [state for state in found if _essence(state.url or "") == wanted]
    # A photo often carries the address of the article that it came in.
    return min(matches, key=lambda state: not state.kind.is_seed, default=None)


def _essence(url: str) -> tuple[str, str, list[tuple[str, str]]] | None:
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
    except ValueError:
        return None
    query = sorted(pair for pair in parse_qsl(parts.query) if not _TRACKING.fullmatch(pair[0]))
    return parts.netloc.lower().removeprefix("www."), unquote(parts.path).rstrip("/"), query
