"""Finds the pretrained models in a folder, downloading each the first time."""

import asyncio
import logging
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from verifier.errors import VerifierError

PARSER = "en_core_web_sm-3.8.0"
EMBEDDER = "all-MiniLM-L6-v2"
EMBEDDER_TOKENIZER = "tokenizer.json"
EMBEDDER_NETWORK = "onnx/model_quantized.onnx"

_PARSER_PACKAGE = "spacy-model-en_core_web_sm ==3.8.0"
_EMBEDDER_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_EMBEDDER_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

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
    from rattler import Client, Gateway, package_streaming

    async def download() -> None:
        found = await Gateway().query(["conda-forge"], ["noarch"], [_PARSER_PACKAGE], False)
        package = found[0][0]
        await package_streaming.download_and_extract(Client(), package.url, scratch, package.sha256)

    asyncio.run(download())
    return scratch / "site-packages" / "en_core_web_sm" / PARSER


def _download_embedder(scratch: Path) -> Path:
    from huggingface_hub import hf_hub_download

    for name in (EMBEDDER_TOKENIZER, EMBEDDER_NETWORK):
        hf_hub_download(_EMBEDDER_REPOSITORY, name, revision=_EMBEDDER_REVISION, local_dir=scratch)
    return scratch
