"""Finds the pretrained models in a folder, downloading each the first time."""

import hashlib
import io
import logging
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from verifier.errors import VerifierError

PARSER = "en_core_web_sm-3.8.0"
MULTILINGUAL_EMBEDDER = "paraphrase-multilingual-MiniLM-L12-v2"
VISION = "siglip-base-patch16-224"
PHOTO_NETWORK, TEXT_NETWORK = "photo.onnx", "text.onnx"
TOKENIZER = "tokenizer.json"
NETWORK = "onnx/model_quantized.onnx"

_PARSER_PACKAGE = (
    "https://conda.anaconda.org/conda-forge/noarch/"
    "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
)
_PARSER_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_MULTILINGUAL_REPOSITORY = f"sentence-transformers/{MULTILINGUAL_EMBEDDER}"
_MULTILINGUAL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_MULTILINGUAL_SHA256 = {
    "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
    TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
}
_VISION_REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
_VISION_SHA256 = {
    TOKENIZER: "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
    "model.safetensors": "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
}

log = logging.getLogger(__name__)


class ModelMissingError(VerifierError):
    """A model is not in the folder, and cannot be downloaded now."""


def parser_folder(models: Path) -> Path:
    return _ensure(models / PARSER, _download_parser)


def multilingual_folder(models: Path) -> Path:
    return _ensure(models / MULTILINGUAL_EMBEDDER, _download_multilingual)


def vision_folder(models: Path) -> Path:
    return _ensure(models / VISION, _download_vision)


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
        option = {MULTILINGUAL_EMBEDDER: " --multilingual", VISION: " --pixels"}.get(
            folder.name, ""
        )
        raise ModelMissingError(
            f"Cannot download the model {folder.name}: {str(error).rstrip('.')}. "
            f"Without a network, run `verifier models{option}` on another machine and name a copy "
            "of its folder in VERIFIER_MODELS."
        ) from error
    return folder


def _download_parser(scratch: Path) -> Path:
    import httpx2
    from conda_package_streaming import extract, package_streaming

    content = (
        httpx2.get(_PARSER_PACKAGE, follow_redirects=True, timeout=60).raise_for_status().content
    )
    _check(PARSER, hashlib.sha256(content).digest(), _PARSER_SHA256)
    files = package_streaming.stream_conda_component(_PARSER_PACKAGE, io.BytesIO(content))
    extract.extract_stream(files, scratch)
    return scratch / "site-packages" / "en_core_web_sm" / PARSER


def _download_multilingual(scratch: Path) -> Path:
    """Only the 8-bit network is kept, which has a quarter of the download's size."""
    from verifier.analysis.bert import as_network
    from verifier.analysis.graph import save_network

    _from_the_hub(_MULTILINGUAL_REPOSITORY, _MULTILINGUAL_REVISION, _MULTILINGUAL_SHA256, scratch)
    save_network(as_network(scratch), scratch / NETWORK)
    (scratch / "model.safetensors").unlink()
    return scratch


def _download_vision(scratch: Path) -> Path:
    from verifier.analysis.graph import save_network
    from verifier.analysis.siglip import photo_network, text_network

    _from_the_hub(f"google/{VISION}", _VISION_REVISION, _VISION_SHA256, scratch)
    save_network(photo_network(scratch), scratch / PHOTO_NETWORK)
    save_network(text_network(scratch), scratch / TEXT_NETWORK)
    (scratch / "model.safetensors").unlink()
    return scratch


def _from_the_hub(repository: str, revision: str, files: dict[str, str], folder: Path) -> None:
    """The hub's client shows its progress."""
    from huggingface_hub import hf_hub_download

    for name, pinned in files.items():
        hf_hub_download(repository, name, revision=revision, local_dir=folder)
        with (folder / name).open("rb") as file:
            _check(name, hashlib.file_digest(file, "sha256").digest(), pinned)


def _check(name: str, found: bytes, pinned: str) -> None:
    if found.hex() != pinned:
        raise ValueError(f"the SHA-256 of {name} is {found.hex()}, not {pinned}")
