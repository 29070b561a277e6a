"""Fetching the recommended model from its publisher. What has arrived is kept for next time."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import psutil

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF"
FILE_NAME = "smollm2-1.7b-instruct-q4_k_m.gguf"

_COMFORTABLE_MEMORY_BYTES = 7 * 10**9
"""A computer sold with 8 GB reports somewhat less."""
_TIMEOUT_S = 20
_TRY_AGAIN = "Check the connection and try again: it carries on where it stopped."


def downloaded_file() -> Path:
    return paths.cache_folder() / "larger" / FILE_NAME


def has_memory_to_spare() -> bool:
    return psutil.virtual_memory().total >= _COMFORTABLE_MEMORY_BYTES


def partial_files() -> list[Path]:
    return list(downloaded_file().parent.glob("*.part"))


def remove_download() -> None:
    for file in (downloaded_file(), *partial_files()):
        file.unlink(missing_ok=True)


def download() -> Iterator[tuple[int, int]]:
    """Yield the bytes that have arrived, and their total. To cancel, stop iterating."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        url = hf_hub_url(REPOSITORY, FILE_NAME)
        about = get_hf_file_metadata(url, token=False, timeout=_TIMEOUT_S)
        digest, size = bytes.fromhex(about.etag or "").hex(), about.size or 0
        partial = _make_room(digest, size)
        yield from _fetch_rest(about.location, partial, size)
    except UserError:
        raise
    except Exception as error:  # The client raises its HTTP library's errors as they come.
        raise UserError(f"Could not download the larger model. {_TRY_AGAIN}") from error
    with partial.open("rb") as file:
        is_intact = hashlib.file_digest(file, "sha256").hexdigest() == digest
    if not is_intact:
        partial.unlink()
        raise UserError("The download of the larger model was damaged. Try again.")
    partial.replace(downloaded_file())


def _make_room(digest: str, size: int) -> Path:
    """The partial file is named by the whole one's digest, so that two editions never mix."""
    partial = downloaded_file().with_name(f"{digest}.part")
    partial.parent.mkdir(parents=True, exist_ok=True)
    for other in set(partial_files()) - {partial}:
        other.unlink()
    partial.touch()
    if (short := size - partial.stat().st_size - shutil.disk_usage(partial.parent).free) > 0:
        raise UserError(
            f"The larger model does not fit in {partial.parent}. "
            f"Free {short // 10**6 + 1:,} MB and try again."
        )
    return partial


def _fetch_rest(url: str, partial: Path, size: int) -> Iterator[tuple[int, int]]:
    """`hf_hub_download` can be neither cancelled nor resumed, so this uses only its client."""
    from huggingface_hub import get_session

    if (start := partial.stat().st_size) >= size:
        return
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
    with get_session().stream("GET", url, headers=headers, timeout=_TIMEOUT_S) as response:
        response.raise_for_status()
        is_the_rest = response.status_code == 206
        with partial.open("ab" if is_the_rest else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                yield file.tell(), size
