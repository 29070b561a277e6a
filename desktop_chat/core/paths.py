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


def home_folder() -> Path:
    """Where user data lives until the user moves it."""
    moved = os.environ.get("DESKTOP_CHAT_HOME")
    return Path(moved) if moved else platformdirs.user_data_path(APP_NAME, appauthor=False)


def moved_marker() -> Path:
    """The file that names the folder to which the user moved their data."""
    return home_folder() / "moved-to.txt"


def data_folder() -> Path:
    """The folder that holds all user data."""
    marker = moved_marker()
    return Path(marker.read_text("utf-8").strip()) if marker.is_file() else home_folder()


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
