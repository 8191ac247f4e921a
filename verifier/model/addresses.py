"""A web address, less how it was dressed up on its way."""

import hashlib
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from verifier.model.item import Item, Kind

_TRACKING = re.compile(
    r"(?:utm|at|mc|ns|pk|mtm|hsa|vero|oly|guce|wt)[_.]\w+|\w*clid|msclkid|[gw]braid|_ga|_gl|_hs\w+"
    r"|igsh(?:id)?|ocid|icid|ncid|cvid|s_cid|cmpid|smid|mbid|mibextid|srsltid|taid|(?:int)?cmp|ito"
    r"|xtor|mkt_tok|smtyp|guccounter|ref_(?:src|url)",
    re.IGNORECASE,
)
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|tiff?|mp4|mov|webm|m3u8)$", re.I)
_SIZE_OR_SIGNATURE = re.compile(
    r"(?:w|h|q|s|v?size|(?:max-?)?(?:width|height)|quality|fit|crop|resize|dpr|auto|f(?:or)?mt?|"
    r"format|sig(?:nature)?|token|expires|policy|key-pair-id|x-amz-.*|aws.*|utm_.*|ix.*)=",
    re.IGNORECASE,
)
_SIZE_IN_THE_PATH = re.compile(
    r"(?:[-_/]\d{2,4}x\d{2,4}|-scaled|/(?:[a-z]{1,2}_[\w.]+,)*[wh]_\d+(?:,[a-z]{1,2}_[\w.]+)*)(?=[./])"
    r"|/(?!19\d\d|20[0-3]\d)\d{3,4}(?=/(?:.*/)?[\w-]{12,}\.\w+$)"
    r"|(?<=_[\da-f]{10})_[a-z](?=\.jpg$)"
)
_NAMES_A_FILE = re.compile(
    r"(?<=[?&])(?:(?:image|photo|media|uu)?_?id|im(?:g|age)|file|name|url|src|path)=[^&]+", re.I
)
_NO_PHOTO = re.compile(
    r"(?<![a-z])(?:logos?|(?:fav|app|touch)?icons?|g?r?avatars?|placeholders?|fallback|sprites?"
    r"|spacer|pixel|beacon|emoji|no[-_]?(?:image|photo|img|pic)|1x1(?=\.))(?![a-z])|logo[^/]*$"
    r"|(?<![a-z])(?:default|blank|dummy|generic|transparent)(?![a-z])[^/]*$|\.(?:ico|svg|gif)$"
)
_TINY = re.compile(r"(?:^|&)(?:[wh]|s|size|width|height)=\d\d?(?:&|$)")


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


def without_rendition(url: str) -> str:
    """A picture's query holds sizes and signatures, which change while the picture stays."""
    path, _, query = url.partition("?")
    naming = [part for part in query.split("&") if part and not _SIZE_OR_SIGNATURE.match(part)]
    return f"{path}?{'&'.join(naming)}" if naming and not _MEDIA_FILE.search(path) else path


def picture_key(url: str | None) -> str | None:
    """The same for one picture in any size. Stores keep it too."""
    if not url:
        return None
    if "?" not in (bare := _SIZE_IN_THE_PATH.sub("", without_rendition(url))):
        bare += f"?{'&'.join(_NAMES_A_FILE.findall(url))}"
    # A gallery tells its pictures apart by a fragment.
    return address_key(bare.replace("#", "/"))


def picture_keys(item: Item) -> dict[str, str | None]:
    """Of a photo's or a video's own address or its frame, and of any item's thumbnail."""
    is_a_file = _MEDIA_FILE.search((item.url or "").partition("?")[0])
    # Beside a thumbnail, a photo's address may be that of a page which has many.
    is_its_own = item.kind is Kind.VIDEO or (
        item.kind is Kind.IMAGE and (is_a_file or not item.thumbnail)
    )
    own, thumbnail = picture_key(item.url) if is_its_own else None, picture_key(item.thumbnail)
    frame = (item.extra or {}).get("frame") if item.kind is Kind.IMAGE else None
    if frame and (own == thumbnail or not (own and thumbnail)):
        own, thumbnail = f"frame {frame}"[:100], thumbnail or own
    return {"picture_key": own, "thumbnail_key": thumbnail}


def may_be_a_photo(url: str) -> bool:
    """False if the address gives away a logo, an avatar, a placeholder or a counting pixel."""
    path, _, query = unquote(url).lower().partition("?")
    return not (_NO_PHOTO.search(path) or _TINY.search(query))
