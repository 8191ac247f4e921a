"""The pixels of photos that came by address, only from the hosts that the operator lists."""

import logging
import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx2

from verifier.model.item import Kind, Status
from verifier.model.look import Look
from verifier.readers.images import opened
from verifier.readers.outcome import ItemError, Record

_SECONDS, _MOST_BYTES, _AT_ONCE = 5, 10 * 2**20, 8

log = logging.getLogger(__name__)


def with_pixels(records: Sequence[Record], hosts: Collection[str]) -> list[Record]:
    """A photo that cannot be had is judged by its words, as any other."""

    def fetched(record: Record) -> Record:
        item = record.item
        if record.look or item.kind is not Kind.IMAGE or item.status is not Status.USABLE:
            return record
        try:
            url = httpx2.URL(item.thumbnail or item.url or "")
            if url.scheme not in ("http", "https") or url.netloc.decode() not in hosts:
                return record
            return replace(record, look=Look(opened(_download(url))[1]))
        except (httpx2.HTTPError, httpx2.InvalidURL, ItemError, ValueError) as error:
            log.warning("%s: its pixels were not read (%s)", record.origin, type(error).__name__)
            return record

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(fetched, records))


def _download(url: httpx2.URL) -> bytes:
    """No redirect is followed, and nothing is decompressed."""
    body, deadline = bytearray(), time.monotonic() + _SECONDS
    headers = {"Accept-Encoding": "identity"}
    with httpx2.stream("GET", url, headers=headers, timeout=_SECONDS) as response:
        for chunk in response.raise_for_status().iter_raw():
            body += chunk
            if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                raise ItemError("too large or too slow")
    return bytes(body)
