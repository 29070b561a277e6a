"""A conversation's automatic title: the first sentence of the user's that is about something."""

import functools
import re
from collections.abc import Iterable

from desktop_chat.core import paths
from desktop_chat.core.erasure import GAP

TITLE_CHARACTERS = 48
_ENOUGH_WORDS = 2
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b[DMS][rts]\.)(?<!\bMrs\.)\s+")
_WORD = re.compile(r"[^\W_]+")
_OPENER = re.compile(r"([^,:;]{1,25})[,:;]\s+")


def title_from(messages: Iterable[str], persona_name: str) -> str:
    """With nothing but small talk, the title is how that began."""
    ordinary = _ordinary_words() | set(_WORD.findall(persona_name.casefold()))

    def weight(text: str) -> int:
        telling = set(_WORD.findall(text.replace(GAP, "").casefold())) - ordinary
        return min(len(telling), _ENOUGH_WORDS)

    sentences = [one for text in messages for one in _SENTENCE_END.split(" ".join(text.split()))]
    best = max(sentences, key=weight, default="")
    while weight(best) and (opener := _OPENER.match(best)) and not weight(opener[1]):
        best = best[opener.end() :]
    first_word = best.partition(" ")[0]
    if re.fullmatch(r"[^\W\d_]+(['’]\w+)?\W?", first_word) and first_word.islower():
        best = best[0].upper() + best[1:]
    return _shorten(best.rstrip(".") or best)


def _shorten(text: str) -> str:
    if len(text) <= TITLE_CHARACTERS:
        return text
    start = text[:TITLE_CHARACTERS]
    whole_words = start.rpartition(" ")[0]
    return (whole_words if len(whole_words) > TITLE_CHARACTERS // 2 else start[:-1]) + "…"


@functools.cache
def _ordinary_words() -> frozenset[str]:
    files = (("voices", "common_words.txt"), ("ui", "small_talk_words.txt"))
    return frozenset(
        word for file in files for word in paths.resource(*file).read_text("utf-8").split()
    )
