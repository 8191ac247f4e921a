import asyncio
import hashlib
import io
import tarfile
import zipfile

import httpx2
import pytest
import zstandard

from verifier.analysis import downloads
from verifier.errors import VerifierError


@pytest.fixture
def served(monkeypatch):
    """The hash of a stand-in for the parser's package."""
    files, package = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=files, mode="w") as tar:
        tar.addfile(tarfile.TarInfo(f"site-packages/en_core_web_sm/{downloads.PARSER}/meta.json"))
    with zipfile.ZipFile(package, "w") as archive:
        name = downloads._PARSER_PACKAGE.rpartition("/")[2].removesuffix(".conda")
        archive.writestr(f"pkg-{name}.tar.zst", zstandard.compress(files.getvalue()))

    def get(url, **options):
        return httpx2.Response(200, content=package.getvalue(), request=httpx2.Request("GET", url))

    monkeypatch.setattr(httpx2, "get", get)
    return hashlib.sha256(package.getvalue()).hexdigest()


def test_the_first_download_works_inside_a_running_event_loop(tmp_path, served, monkeypatch):
    async def as_in_a_notebook():
        return downloads.parser_folder(tmp_path)

    monkeypatch.setattr(downloads, "_PARSER_SHA256", served)
    assert asyncio.run(as_in_a_notebook()).is_dir()


def test_a_model_with_another_hash_is_not_kept(tmp_path, served):
    with pytest.raises(VerifierError, match=f"SHA-256 .* is {served}"):
        downloads.parser_folder(tmp_path)
    assert not (tmp_path / downloads.PARSER).exists()
