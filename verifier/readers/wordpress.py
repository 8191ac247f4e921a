"""A WordPress export looks like RSS, but holds all that the site has, public or not."""

from verifier.model.item import Status
from verifier.readers.drafts import Fields
from verifier.readers.outcome import quoted
from verifier.readers.safe_xml import Element, local_name, text_of

# The last is what remains of the name in an export that does not declare the prefix.
_NAMESPACES = "{http://wordpress.org/export/", "{https://wordpress.org/export/", "wp:"


def why_not_ours(entry: Element) -> str | None:
    kind = _fields(entry).get("post_type", "post")
    return None if kind == "post" else f"it is a WordPress {quoted(kind)}, not a post"


def restrictions(entry: Element) -> Fields:
    """Even a post in the trash is only withheld, since it can be restored."""
    if not (fields := _fields(entry)):
        return {}
    is_public = fields.get("status") == "publish" and not fields.get("post_password")
    return {"status": Status.USABLE if is_public else Status.WITHHELD}


def _fields(entry: Element) -> dict[str, str]:
    own = (part for part in entry if str(part.tag).startswith(_NAMESPACES) and not len(part))
    return {local_name(part): text_of(part) for part in own}
