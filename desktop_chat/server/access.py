"""The endpoint's keys, its port, and whether the window runs it. An owner-only file holds them."""

import json
import secrets
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from desktop_chat.chat.user_data import make_data_folder
from desktop_chat.core import paths
from desktop_chat.core.files import replacing

Holder = Literal["owner", "guest"]
HOST = "127.0.0.1"
DEFAULT_PORT = 8741
_SHORTEST_KEY = 20


@dataclass(frozen=True, slots=True)
class Access:
    key: str
    guest_key: str
    port: int = DEFAULT_PORT
    in_window: bool = False

    def holder_of(self, key: str) -> Holder | None:
        given = key.encode()
        if secrets.compare_digest(given, self.guest_key.encode()):
            return "guest"
        return "owner" if secrets.compare_digest(given, self.key.encode()) else None


def url_for(port: int) -> str:
    return f"http://{HOST}:{port}/v1"


def access_file() -> Path:
    return paths.data_folder() / "endpoint.json"


def load_access() -> Access | None:
    """None if the file is missing or spoilt, and then no key opens anything."""
    try:
        saved = Access(**json.loads(access_file().read_bytes()))
        has_keys = all(len(key.strip()) >= _SHORTEST_KEY for key in (saved.key, saved.guest_key))
        return saved if has_keys and saved.port in range(2**16) else None
    except (OSError, ValueError, TypeError, AttributeError):
        return None


def change_access(**changes: Any) -> Access:
    """Save the changes, if there are any. The keys are made the first time."""
    saved = load_access()
    access = replace(saved or Access(_new_key("owner"), _new_key("guest")), **changes)
    if access != saved:
        make_data_folder()
        with replacing(access_file()) as scratch:
            scratch.write_text(json.dumps(asdict(access), indent=2) + "\n", encoding="utf-8")
    return access


def renew_key(holder: Holder) -> Access:
    """The old key stops working at once, in a running endpoint too."""
    return change_access(**{"key" if holder == "owner" else "guest_key": _new_key(holder)})


def _new_key(holder: Holder) -> str:
    return f"sk-{holder}-{secrets.token_hex(24)}"
