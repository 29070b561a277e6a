"""Finding the sentence encoder's files, and fetching them the first time."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
SHA256 = {
    MODEL_FILE: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
FOLDER_VARIABLE = "DESKTOP_CHAT_ENCODER"
MULTILINGUAL_FILES = ("model.safetensors", "tokenizer.json")


def encoder_folder() -> Path:
    """The folder that the user named, else the bundled one, else the cache, filled if need be."""
    named = os.environ.get(FOLDER_VARIABLE)
    if named:
        for name in SHA256:
            if not _is_intact(Path(named), name):
                raise UserError(
                    f"{Path(named, name)} is missing or differs from the file in {REPOSITORY}. "
                    f"Copy it there again, or unset {FOLDER_VARIABLE} to download it."
                )
        return Path(named)
    if paths.resource("encoder").is_dir():
        return paths.resource("encoder")
    folder = paths.cache_folder() / "encoder"
    for name in SHA256:
        if not _is_intact(folder, name):
            _fetch(folder, name)
    return folder


def multilingual_folder() -> Path:
    return paths.cache_folder() / "multilingual-encoder"


def has_multilingual_encoder() -> bool:
    return all((multilingual_folder() / name).is_file() for name in MULTILINGUAL_FILES)


def _is_intact(folder: Path, name: str) -> bool:
    if not (folder / name).is_file():
        return False
    with (folder / name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == SHA256[name]


def _fetch(folder: Path, name: str) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    way_out = f"Connect once and try again, or name a folder that holds it in {FOLDER_VARIABLE}."
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        try:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=scratch, token=False)
        except Exception as error:  # The client raises its HTTP library's errors as they come.
            raise UserError(f"Could not download {name} from {REPOSITORY}. {way_out}") from error
        if not _is_intact(Path(scratch), name):
            raise UserError(f"The download of {name} from {REPOSITORY} was damaged. {way_out}")
        shutil.move(Path(scratch, name), folder / name)
