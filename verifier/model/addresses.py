"""A web address, less how it was dressed up on its way."""

import hashlib
import re
from urllib.parse import parse_qsl, unquote, urlsplit

_TRACKING = re.compile(
    r"(?:utm|at|mc|ns|pk|mtm|hsa|vero|oly|guce|wt)[_.]\w+|\w*clid|msclkid|[gw]braid|_ga|_gl|_hs\w+"
    r"|igsh(?:id)?|ocid|icid|ncid|cvid|s_cid|cmpid|smid|mbid|mibextid|srsltid|taid|(?:int)?cmp|ito"
    r"|xtor|mkt_tok|smtyp|guccounter|ref_(?:src|url)",
    re.IGNORECASE,
)


def address_key(url: str | None) -> str | None:
    """Scheme, www, a last slash, a fragment and tracking parameters make no difference.

    Stores keep it, so a change here needs a migration.
    """
    if not url:
        return None
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
    except ValueError:
        return None
    query = sorted(pair for pair in parse_qsl(parts.query) if not _TRACKING.fullmatch(pair[0]))
    essence = parts.netloc.lower().removeprefix("www."), unquote(parts.path).rstrip("/"), query
    return hashlib.blake2b(ascii(essence).encode(), digest_size=10).hexdigest()
