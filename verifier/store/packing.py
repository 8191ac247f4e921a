"""Blobs are in zlib's format, which ISA-L writes several times faster than zlib does."""

from isal import isal_zlib


def compress(content: bytes) -> bytes:
    return bytes(isal_zlib.compress(content, 1))


def decompress(blob: bytes) -> bytes:
    return bytes(isal_zlib.decompress(blob))
