import asyncio
import hashlib

import pytest
from rattler import package_streaming

from verifier.analysis import downloads
from verifier.errors import VerifierError


@pytest.fixture
def served(monkeypatch):
    """The hash of a stand-in for the parser's package."""
    digest = hashlib.sha256(b"stand-in")

    async def extract(client, url, folder):
        (folder / "site-packages" / "en_core_web_sm" / downloads.PARSER).mkdir(parents=True)
        return digest.digest(), b""

    monkeypatch.setattr(package_streaming, "download_and_extract", extract)
    return digest.hexdigest()


def test_the_first_download_works_inside_a_running_event_loop(tmp_path, served, monkeypatch):
    async def as_in_a_notebook():
        return downloads.parser_folder(tmp_path)

    monkeypatch.setattr(downloads, "_PARSER_SHA256", served)
    assert asyncio.run(as_in_a_notebook()).is_dir()


def test_a_model_with_another_hash_is_not_kept(tmp_path, served):
    with pytest.raises(VerifierError, match=f"SHA-256 .* is {served}"):
        downloads.parser_folder(tmp_path)
    assert not (tmp_path / downloads.PARSER).exists()
