"""The few choices that the window and the commands share."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, get_args

from desktop_chat.core import paths
from desktop_chat.core.files import replacing

Device = Literal["auto", "cpu", "cuda"]
MODEL_VARIABLE = "DESKTOP_CHAT_MODEL"


@dataclass(frozen=True, slots=True)
class Settings:
    device: Device = "auto"
    adventurousness: float = 0.5
    """From 0, the safest reply, to 1, the most surprising."""
    follow_ups: bool = True
    """Whether a persona asks, unprompted, about what has just happened or is about to."""
    larger_model: str = ""
    """The path of a GGUF file. Without one, the built-in writer writes."""

    def __post_init__(self) -> None:
        if self.device not in get_args(Device):
            raise ValueError(f"device must be one of {get_args(Device)}")
        if not 0 <= self.adventurousness <= 1:
            raise ValueError("adventurousness must be from 0 to 1")
        if not isinstance(self.larger_model, str):
            raise ValueError("larger_model must be a path")

    @property
    def larger_model_file(self) -> Path | None:
        """The file in force, which the environment may name instead."""
        named = os.environ.get(MODEL_VARIABLE) or self.larger_model
        return Path(named).expanduser() if named else None


def settings_file() -> Path:
    return paths.data_folder() / "settings.json"


def load_settings() -> Settings:
    """The saved settings. Unreadable ones give the defaults, so that the app always starts."""
    try:
        saved = json.loads(settings_file().read_bytes())
        return Settings(**{name: saved[name] for name in asdict(Settings()) if name in saved})
    except (OSError, ValueError, TypeError):
        return Settings()


def save_settings(settings: Settings) -> None:
    paths.data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(settings_file()) as scratch:
        scratch.write_text(json.dumps(asdict(settings), indent=2) + "\n", encoding="utf-8")
