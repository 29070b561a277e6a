"""What the window remembers between launches. It is an owner-only file in the data folder."""

import contextlib
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from desktop_chat.chat.private import is_private
from desktop_chat.core import paths
from desktop_chat.core.files import replacing

LATEST = 0
"""In place of a conversation's id: the persona's latest."""
PRIVATE_DRAFTS = "private/"
TEXT_PERCENTS = (85, 100, 115, 130, 150)


@dataclass
class Preferences:
    theme: str = "system"
    text_percent: int = 100
    geometry: str = ""
    persona_id: int = 0
    conversation_id: int | None = LATEST
    """None is a new conversation."""
    drafts: dict[str, str] = field(default_factory=dict)
    """Unsent text, by `draft_key`."""

    def as_json(self) -> str:
        """With no trace of a private conversation."""
        place = LATEST if is_private(self.conversation_id) else self.conversation_id
        saved = replace(self, conversation_id=place)
        saved.drop_drafts(PRIVATE_DRAFTS)
        return json.dumps(asdict(saved))

    def drop_drafts(self, key_start: str) -> None:
        self.drafts = {k: text for k, text in self.drafts.items() if not k.startswith(key_start)}


def draft_key(persona_id: int, conversation_id: int | None) -> str:
    return (
        PRIVATE_DRAFTS * is_private(conversation_id) + f"{persona_id}/{conversation_id or 'new'}/"
    )


def preferences_file() -> Path:
    return paths.data_folder() / "window.json"


def load_preferences() -> Preferences:
    """A missing or spoilt file gives the defaults: it must never keep the window shut."""
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        saved = Preferences(**json.loads(preferences_file().read_bytes()))
        if (
            saved.theme in ("system", "light", "dark")
            and saved.text_percent in TEXT_PERCENTS
            and all(isinstance(text, str) for text in (saved.geometry, *saved.drafts.values()))
        ):
            return saved
    return Preferences()


def save_preferences(as_json: str) -> None:
    paths.data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(preferences_file()) as scratch:
        scratch.write_text(as_json, encoding="utf-8")
