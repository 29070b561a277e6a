"""Text as plain words, so that case, punctuation and chat shorthand make no difference."""

import functools
import re
import tomllib
import unicodedata
from typing import Any

from desktop_chat.core import paths
from desktop_chat.core.text import sentences

_APOSTROPHES = str.maketrans("’‘`´ё", "''''е")
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")


@functools.cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(paths.resource("matching", "english.toml").read_text("utf-8"))


@functools.cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(word_lists()[name].split())


def plain_words(text: str) -> list[str]:
    """ "What's UR name?" gives what, is, your, name. Symbols and emoji count as words."""
    text = unicodedata.normalize("NFKC", text.lower().translate(_APOSTROPHES)).casefold()
    spelled_out = word_lists()["shorthand"]
    words = []
    for word in "".join(map(_spaced, text)).split():
        bare = word.strip("'")
        words += (spelled_out.get(bare) or spelled_out.get(bare.replace("'", ""), bare)).split()
    return words


def unstretched(word: str) -> list[str]:
    """What a word such as "heyyyy" or "goooood" may stand for."""
    return [_STRETCHED.sub(letters, word) for letters in (r"\1\1", r"\1")]


@functools.lru_cache(maxsize=8192)
def _spaced(character: str) -> str:
    kind = unicodedata.category(character)[0]
    if character == "'" or kind in "LMN":
        return character
    return f" {character} " if kind == "S" else " "


def telling_sentences(text: str) -> list[str]:
    """The text's sentences, less those that say nothing, such as a "Hey!" before a question."""
    fillers = word_set("fillers")
    return [part for part in sentences(text) if not fillers.issuperset(plain_words(part))]
