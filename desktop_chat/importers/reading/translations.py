"""The apps' translated wordings, from resources/importing."""

import re
import tomllib
import unicodedata
from functools import cache
from typing import Any

from desktop_chat.core.paths import resource

MARKS = "\u200e\u200f\u061c\ufeff\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
"""Invisible direction and byte-order marks."""
_PLAIN = str.maketrans("\u202f\u00a0\u2009’", "   '", MARKS)
_NOT_PLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_WILDCARD = re.compile(r"\*|\{emoji\}|\{number\}")
_LONGEST_NOTICE = 300


def plain(text: str) -> str:
    """Without invisible marks, and with ordinary spaces. For headers and matching only."""
    return (text.translate(_PLAIN) if _NOT_PLAIN.search(text) else text).strip()


@cache
def wordings(app: str) -> dict[str, Any]:
    return tomllib.loads(resource("importing", f"{app}.toml").read_text("utf-8"))


@cache
def file_types(kind: str) -> frozenset[str]:
    return frozenset(wordings("files")[kind].split())


class Phrases:
    """Wordings that match a whole message, whatever its capitals and final stop.

    In a wording, `*` stands for any words, `{emoji}` for a reaction and `{number}` for a count.
    """

    def __init__(self, listed: list[str]) -> None:
        folded = [_fold(wording) for wording in listed]
        self._exact = frozenset(folded)
        patterns = [
            re.escape(wording)
            .replace(r"\*", ".+")
            .replace(r"\{emoji\}", r"[^\w\s]{1,12}")
            .replace(r"\{number\}", r"\d+")
            for wording in folded
            if _WILDCARD.search(wording)
        ]
        self._pattern = re.compile("|".join(patterns) or "(?!)")
        # Looking for each pattern's longest fixed part first is many times faster than matching.
        fixed = (max(_WILDCARD.split(one), key=len) for one in folded if _WILDCARD.search(one))
        self._hint = re.compile("|".join(map(re.escape, fixed)) or "(?!)")

    def __contains__(self, text: str) -> bool:
        if len(text) > _LONGEST_NOTICE:
            return False
        text = _fold(text)
        return text in self._exact or bool(
            self._hint.search(text) and self._pattern.fullmatch(text)
        )


@cache
def phrases(app: str, *kinds: str) -> Phrases:
    """An app's wordings of the given kinds, in every language listed."""
    languages = wordings(app).values()
    return Phrases([one for entry in languages for kind in kinds for one in entry.get(kind, ())])


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", plain(text)).casefold().rstrip(".。।۔ ")
