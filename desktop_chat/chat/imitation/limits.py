"""What an imitation of a real person must never say, and the phrases that it works with."""

import functools
import re
import tomllib
from typing import Any

from desktop_chat.core import paths
from desktop_chat.core.erasure import GAP
from desktop_chat.core.private_details import has_private_details


def may_say(text: str) -> bool:
    """No private detail or its mask, no promise of a visit or a call, no claim to be real."""
    return not (
        GAP in text
        or has_private_details(text)
        or find("promise", text)
        or find("real_person", text)
    )


def find(name: str, text: str) -> re.Match[str] | None:
    return pattern(name).search(text.replace("’", "'"))


@functools.cache
def pattern(name: str) -> re.Pattern[str]:
    choices = "|".join(phrases()["patterns"][name])
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


@functools.cache
def phrases() -> dict[str, Any]:
    return tomllib.loads(paths.resource("voices", "phrases.toml").read_text("utf-8"))
