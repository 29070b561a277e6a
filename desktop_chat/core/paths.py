"""Where files live."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "desktop-chat"
_PACKAGE = Path(__file__).resolve().parents[1]


def resource(*parts: str) -> Path:
    """A shipped file: inside the package once installed, beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def data_folder() -> Path:
    """The folder that holds all user data."""
    moved = os.environ.get("DESKTOP_CHAT_HOME")
    return Path(moved) if moved else platformdirs.user_data_path(APP_NAME, appauthor=False)


def cache_folder() -> Path:
    """The folder for downloads, which hold nothing of the user's."""
    return platformdirs.user_cache_path(APP_NAME, appauthor=False)


def store_file() -> Path:
    return data_folder() / "store.sqlite"


def backups_folder() -> Path:
    return data_folder() / "backups"


def persona_folder(persona_id: int) -> Path:
    """The folder for a learned persona's weights, with a subfolder for each version."""
    return data_folder() / "personas" / str(persona_id)
