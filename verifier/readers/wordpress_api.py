"""Posts, media and comments as WordPress's REST API gives them."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from verifier.model.item import Kind, Status
from verifier.readers.drafts import (
    Draft,
    Fields,
    as_list,
    as_object,
    as_objects,
    as_text,
    dated,
    first_date,
    outcomes,
)
from verifier.readers.embedded import Media, embed
from verifier.readers.identity import identify
from verifier.readers.markup import words_of
from verifier.readers.outcome import Outcome, Skip, quoted
from verifier.readers.wordpress import comment_on

_API = re.compile(r"/(?:index\.php)?/?(?:wp-json\b|\?rest_route=)")


def is_wordpress(value: Fields) -> bool:
    parts = (as_object(value.get(name)) for name in ("title", "content"))
    return isinstance(value.get("id"), int) and any("rendered" in part for part in parts)


def home_of(api: str) -> str:
    return _API.split(api)[0]


def post_id(home: str, number: object) -> str:
    """Its short link, which is also its guid in the site's feed."""
    return f"{home}/?p={number}"


def read_wordpress(value: Fields, origin: str, home: str = "") -> Iterator[Outcome]:
    """Ids are made from the site's `home`, or else from the address that the value gives."""
    own = as_objects(as_object(value.get("_links")).get("self"))
    link, kind = as_text(value.get("link")), value.get("type", "post")
    home = home or home_of(as_text(own[0].get("href")) if own else urljoin(link, "/wp-json"))
    published = dated(value.get("date_gmt"), value.get("date"))
    parent = post_id(home, value["post"]) if value.get("post") else None
    if kind == "post":
        return outcomes(_post(value, home, origin, published))
    if kind == "comment" and parent:
        said = {"text": _rendered(value, "content"), "url": link, **published}
        is_approved = value.get("status", "approved") == "approved"
        return outcomes(comment_on(parent, value["id"], said, is_approved, origin))
    if kind == "attachment" and (media := _media(value, _rendered(value, "title"))):
        fields: Fields = {
            "id": media.url,
            "kind": media.kind,
            "text": media.caption,
            "url": media.url,
        }
        fields |= {"thumbnail": media.url if media.kind is Kind.IMAGE else None, **published}
        return outcomes(Draft(origin, fields | {"credit": media.credit}, belongs_to=parent))
    return iter(
        [Skip(origin, f"it is a WordPress {quoted(kind)}, not a post, a picture or a comment")]
    )


def _post(post: Fields, home: str, origin: str, published: Fields) -> Draft:
    embedded = as_object(post.get("_embedded"))
    terms = [term for group in as_list(embedded.get("wp:term")) for term in as_objects(group)]
    terms = [term for term in terms if term.get("slug") != "uncategorized"]
    title = _rendered(post, "title")
    featured = (_media(each, title) for each in as_objects(embedded.get("wp:featuredmedia")))
    media = list(filter(None, featured))
    is_protected = post.get("password") or as_object(post.get("content")).get("protected")
    is_public = post.get("status", "publish") == "publish" and not is_protected
    fields = {
        "title": title,
        "text": _rendered(post, "content") or _rendered(post, "excerpt"),
        **published,
        "updated": first_date(post.get("modified_gmt")),
        "url": as_text(post.get("link")),
        "thumbnail": next((each.url for each in media if each.kind is Kind.IMAGE), None),
        "category": next((t.get("name") for t in terms if t.get("taxonomy") == "category"), None),
        "tags": [as_text(term.get("name")) for term in terms],
        "credit": next((author.get("name") for author in as_objects(embedded.get("author"))), None),
        "status": Status.USABLE if is_public else Status.WITHHELD,
    }
    identify([(post_id(home, post["id"]), draft := Draft(origin, fields))], home, "")
    return embed(draft, media)


def _media(attachment: Fields, otherwise: str) -> Media | None:
    kind = as_text(attachment.get("mime_type")).partition("/")[0]
    if kind not in (Kind.IMAGE, Kind.VIDEO) or not (url := as_text(attachment.get("source_url"))):
        return None
    caption = words_of(_rendered(attachment, "caption")) or as_text(attachment.get("alt_text"))
    credit = as_object(as_object(attachment.get("media_details")).get("image_meta")).get("credit")
    return Media(Kind(kind), url, caption or otherwise, credit=as_text(credit))


def _rendered(value: Fields, name: str) -> str:
    return as_text(as_object(value.get(name)).get("rendered") or value.get(name))
