"""Spotting slurs, sexual content and obscenities, by whole words from resources/decency."""

import functools
import re
import unicodedata
from collections.abc import Iterator

from desktop_chat.core import paths

_KINDS = ("slurs", "sexual", "obscenities")
# Symbols count as letters inside a word, where they are a disguise: "sh!t", "a$$".
_WORD = re.compile(r"[\w@$]+(?:[!*]+[\w@$]+)*|🖕")
_DISGUISES = str.maketrans("@4310!$57ё", "aaeioisstе")
_FIRST_NAME = re.compile(r"(?<!\b[Aa] )(?<!\b[Mm]y )(?<!\b[Yy]our )\bDick\b")
_MEASURE = re.compile(r"\$?\d+[a-z]{0,2}|[a-z]\d+")


def is_decent(text: str) -> bool:
    """Whether the text is free of slurs, sexual content and strong swearing."""
    return not any(_kinds_in(text))


def has_slur(text: str) -> bool:
    return "slurs" in _kinds_in(text)


def is_sexual(text: str) -> bool:
    return "sexual" in _kinds_in(text)


def _kinds_in(text: str) -> Iterator[str]:
    text = _FIRST_NAME.sub("Richard", text)
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("_", " "))
    phrases = _phrases()
    skip_to = 0
    for position, word in enumerate(words):
        for phrase, kind in phrases.get(word, ()):
            if words[position : position + len(phrase)] == phrase:
                if kind == "innocent":
                    skip_to = position + len(phrase)
                elif position >= skip_to:
                    yield kind
        if position >= skip_to and (kind := _kind_of_word(word)):
            yield kind


@functools.lru_cache(maxsize=100_000)
def _kind_of_word(word: str) -> str:
    if _MEASURE.fullmatch(word) or len(word) > 40:
        return ""
    word = word.translate(_DISGUISES)
    spellings = {word, *(re.sub(r"(.)\1{2,}", letters, word) for letters in (r"\1", r"\1\1"))}
    if "*" in word:
        spellings.update(re.sub(r"\*", vowel, word, count=1) for vowel in "aeiou")
    for kind in _KINDS:
        if any(map(_word_pattern(kind).fullmatch, spellings)):
            return kind
    return ""


@functools.cache
def _word_pattern(kind: str) -> re.Pattern[str]:
    words = (entry.replace("*", ".*") for entry in _entries(kind) if " " not in entry)
    return re.compile(f"(?:{'|'.join(words)})s?")


@functools.cache
def _phrases() -> dict[str, list[tuple[list[str], str]]]:
    """Each phrase and its kind, by its first word; the innocent ones first."""
    index: dict[str, list[tuple[list[str], str]]] = {}
    for kind in ("innocent", *_KINDS):
        for entry in _entries(kind):
            if " " in entry or kind == "innocent":
                for phrase in (entry.split(), f"{entry}s".split()):
                    index.setdefault(phrase[0], []).append((phrase, kind))
    return index


def _entries(kind: str) -> list[str]:
    lines = paths.resource("decency", f"{kind}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
