"""Where the corpora are, and where runs keep their work."""

import os
from pathlib import Path

RUNS = Path("runs")


def data_path(*parts: str) -> Path:
    folder = os.environ.get("DESKTOP_CHAT_DATA")
    if not folder or not Path(folder).is_dir():
        raise SystemExit("Set DESKTOP_CHAT_DATA to the folder that holds the corpora.")
    return Path(folder).joinpath(*parts)
