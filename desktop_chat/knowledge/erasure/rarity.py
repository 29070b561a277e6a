"""Telling a word that can only mean one thing, such as a rare name, from one that anybody uses."""

import functools
import lzma
import re

from desktop_chat.core import paths
from desktop_chat.knowledge.english import lexicon

FAMILIAR_FILE = paths.resource("ontology", "familiar.txt.xz")

# Ages, prices, years, round numbers and measures such as "1030am" turn up in anybody's messages.
_EVERYDAY_NUMBER = re.compile(
    r"(\d{1,3}|(19|20)\d\d|[1-9]\d0+)|\d{1,4}[a-z]{1,4}|\w{1,4}(?<!\d{4})"
)


def has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def is_rare(word: str) -> bool:
    """`word` is in lower case."""
    if has_digit(word):
        return not _EVERYDAY_NUMBER.fullmatch(word)
    return len(word) > 2 and not any(
        form in _familiar() or form in lexicon().common for form in (word, lexicon().base(word))
    )


@functools.cache
def _familiar() -> frozenset[str]:
    return frozenset(lzma.decompress(FAMILIAR_FILE.read_bytes()).decode().split())
