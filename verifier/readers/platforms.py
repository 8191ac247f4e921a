"""Saved replies of the YouTube Data API and of Flickr's API."""

from collections.abc import Iterator

from verifier.model.item import Kind
from verifier.readers.drafts import (
    Draft,
    Fields,
    as_list,
    as_object,
    as_objects,
    as_text,
    first_date,
    outcomes,
)
from verifier.readers.outcome import Outcome, Refusal, Skip, quoted

# The standard categories, which replies give only by number.
_YOUTUBE_CATEGORIES = {
    "1": "Film & Animation", "2": "Autos & Vehicles", "10": "Music", "15": "Pets & Animals",
    "17": "Sports", "19": "Travel & Events", "20": "Gaming", "22": "People & Blogs",
    "23": "Comedy", "24": "Entertainment", "25": "News & Politics", "26": "Howto & Style",
    "27": "Education", "28": "Science & Technology", "29": "Nonprofits & Activism",
}  # fmt: skip


def is_youtube(value: Fields) -> bool:
    return as_text(value.get("kind")).startswith("youtube#")


def read_youtube(reply: Fields, origin: str) -> Iterator[Outcome]:
    is_list = as_text(reply["kind"]).endswith("Response")
    resources = as_objects(reply.get("items")) if is_list else [reply]
    if not resources:
        yield Skip(origin, "the reply has no results")
    for number, resource in enumerate(resources, 1):
        yield from outcomes(_video(resource, f"{origin}#{number}"))


def youtube_identity(video: str) -> Fields:
    """The same from a search, a playlist or a channel's feed, and after the channel is renamed."""
    url = f"https://www.youtube.com/watch?v={video}"
    return {"id": url, "url": url, "source": "youtube.com", "kind": Kind.VIDEO}


def _video(resource: Fields, origin: str) -> Draft:
    snippet, details = as_object(resource.get("snippet")), as_object(resource.get("contentDetails"))
    is_video = resource.get("kind") == "youtube#video"
    reference = as_object(resource.get("id")) or as_object(snippet.get("resourceId"))
    video = as_text(resource.get("id") if is_video else reference.get("videoId"))
    if not video:
        what = as_text(reference.get("kind") or resource.get("kind"))
        return Draft(origin, {}, not_ours=f"it is a {quoted(what)}, not a video")
    privacy = as_object(resource.get("status")).get("privacyStatus")
    # A playlist keeps a placeholder for a video that is gone.
    gone = snippet.get("title") in ("Private video", "Deleted video") and not is_video
    if privacy in ("private", "unlisted") or gone:
        return Draft(origin, youtube_identity(video) | {"status": "withheld"})
    if not snippet:
        return Draft(origin, {}, not_ours="the reply has no titles; ask for part=snippet")
    thumbnails = as_object(snippet.get("thumbnails"))
    sizes = (as_object(thumbnails.get(size)).get("url") for size in ("high", "medium", "default"))
    # In a playlist, the snippet is dated by when the video was added.
    is_listed = "resourceId" in snippet
    fields = {
        "status": "usable" if privacy == "public" else None,
        "title": snippet.get("title"),
        "text": snippet.get("description"),
        "published": first_date(
            details.get("videoPublishedAt") if is_listed else snippet.get("publishedAt")
        ),
        "thumbnail": next(filter(None, sizes), None),
        "language": snippet.get("defaultLanguage") or snippet.get("defaultAudioLanguage"),
        "category": _YOUTUBE_CATEGORIES.get(as_text(snippet.get("categoryId"))),
        "tags": snippet.get("tags"),
        "location": as_object(resource.get("recordingDetails")).get("locationDescription"),
        "credit": snippet.get("videoOwnerChannelTitle") or snippet.get("channelTitle"),
    }
    return Draft(origin, youtube_identity(video) | fields)


def is_flickr(value: Fields) -> bool:
    return value.get("stat") in ("ok", "fail") and "id" not in value


def read_flickr(reply: Fields, origin: str) -> Iterator[Outcome]:
    if reply.get("stat") != "ok":
        yield Refusal(origin, f"Flickr replied with an error: {quoted(reply.get('message'))}")
        return
    page = as_object(reply.get("photos") or reply.get("photoset"))
    photos = as_objects(page.get("photo")) or as_objects([reply.get("photo")])
    if not photos:
        yield Skip(origin, "the reply has no results")
    for number, photo in enumerate(photos, 1):
        yield from outcomes(Draft(f"{origin}#{number}", _photo(photo, page)))


def _photo(photo: Fields, page: Fields) -> Fields:
    """From a list with `extras`, or from getInfo, which nests the same facts."""
    key, dates = as_text(photo.get("id")), as_object(photo.get("dates"))
    owner, place = as_object(photo.get("owner")), as_object(photo.get("location"))
    account = as_text(owner.get("nsid") or photo.get("owner") or page.get("owner"))
    tags = as_list(as_object(photo.get("tags")).get("tag"))
    sizes = (photo.get(f"url_{size}") for size in "nmszqtlo")
    places = (_content(place.get(part)) for part in ("locality", "region", "country"))
    identity = {
        "id": key and f"flickr.com:{key}",
        "kind": Kind.VIDEO if photo.get("media") == "video" else Kind.IMAGE,
        "updated": first_date(photo.get("lastupdate"), dates.get("lastupdate")),
        "source": "flickr.com",
    }
    public = str(as_object(photo.get("visibility")).get("ispublic", photo.get("ispublic")))
    if public in ("0", "False"):
        return identity | {"status": "withheld"}
    taken = photo.get("datetaken"), dates.get("taken"), photo.get("dateupload"), dates.get("posted")
    # Flickr pads a month or a year alone into a whole date, and says so here.
    is_vague = as_text(photo.get("datetakengranularity") or dates.get("takengranularity")) > "0"
    return identity | {
        "status": "usable" if public in ("1", "True") else None,
        "title": _content(photo.get("title")),
        "text": _content(photo.get("description")),
        "published": None if is_vague else first_date(*taken),
        "url": account and f"https://www.flickr.com/photos/{account}/{key}",
        "thumbnail": next(filter(None, sizes), None),
        "tags": [as_object(tag).get("raw") or _content(tag) for tag in tags]
        or as_text(photo.get("tags")).split(),
        "location": ", ".join(filter(None, places)),
        "credit": photo.get("ownername") or owner.get("realname") or owner.get("username"),
    }


def _content(value: object) -> str:
    return as_text(value.get("_content") if isinstance(value, dict) else value)
