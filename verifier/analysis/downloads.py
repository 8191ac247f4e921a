"""Finds the pretrained models in a folder, downloading each the first time."""

import asyncio
import hashlib
import logging
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from verifier.errors import VerifierError

PARSER = "en_core_web_sm-3.8.0"
EMBEDDER = "all-MiniLM-L6-v2"
EMBEDDER_TOKENIZER = "tokenizer.json"
EMBEDDER_NETWORK = "onnx/model_quantized.onnx"

_PARSER_PACKAGE = (
    "https://conda.anaconda.org/conda-forge/noarch/"
    "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
)
_PARSER_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_EMBEDDER_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_EMBEDDER_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_EMBEDDER_SHA256 = {
    EMBEDDER_TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    EMBEDDER_NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}

log = logging.getLogger(__name__)


def parser_folder(models: Path) -> Path:
    return _ensure(models / PARSER, _download_parser)


def embedder_folder(models: Path) -> Path:
    return _ensure(models / EMBEDDER, _download_embedder)


def _ensure(folder: Path, download: Callable[[Path], Path]) -> Path:
    """A model's folder appears whole or not at all, however many processes want it."""
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.exists():
                log.info("Downloading the model %s to %s", folder.name, folder.parent)
                download(Path(scratch, "download")).rename(folder)
    except Exception as error:
        raise VerifierError(
            f"Cannot download the model {folder.name}: {error}. Without a network, run "
            "`verifier models` on another machine and name a copy of its folder in VERIFIER_MODELS."
        ) from error
    return folder


def _download_parser(scratch: Path) -> Path:
    from rattler import Client, package_streaming

    async def download() -> bytes:
        found, _ = await package_streaming.download_and_extract(Client(), _PARSER_PACKAGE, scratch)
        return found

    # In a thread of its own, as the caller's may have an event loop running, like a notebook's.
    with ThreadPoolExecutor(1) as thread:
        _check(PARSER, thread.submit(asyncio.run, download()).result(), _PARSER_SHA256)
    return scratch / "site-packages" / "en_core_web_sm" / PARSER


def _download_embedder(scratch: Path) -> Path:
    from huggingface_hub import hf_hub_download

    for name, pinned in _EMBEDDER_SHA256.items():
        hf_hub_download(_EMBEDDER_REPOSITORY, name, revision=_EMBEDDER_REVISION, local_dir=scratch)
        _check(name, hashlib.sha256((scratch / name).read_bytes()).digest(), pinned)
    return scratch


def _check(name: str, found: bytes, pinned: str) -> None:
    if found.hex() != pinned:
        raise ValueError(f"the SHA-256 of {name} is {found.hex()}, not {pinned}")
