"""The words that announce a private detail, and how common any other word is."""

import functools
import re
import tomllib
from collections.abc import Iterable
from typing import NamedTuple

from desktop_chat.core.paths import resource

Span = tuple[int, int]

_FILE = tomllib.loads(resource("private_details", "cues.toml").read_text("utf-8"))
LISTS: dict[str, frozenset[str]] = {
    name: frozenset(listed.split("|")) for name, listed in _FILE["words"].items()
}
_KINDS: dict[str, list[str]] = {}
for _kind, _listed in _FILE["cues"].items():
    for _cue in _listed.split("|"):
        _KINDS.setdefault(_cue, []).append(_kind)

# Chinese, Japanese and Thai run words together and Korean adds endings, so they get no boundary.
UNSPACED = r"\u0e00-\u0e7f\u2e80-\ud7ff"
START, END = rf"(?<![^\W{UNSPACED}])", rf"(?![^\W{UNSPACED}])"
LETTERS = re.compile(r"[^\W\d_]+")
_PIECE = re.compile(r"[^\s!-/:-@¿¡’“”«»…\U0001f000-\U0001faff]+")
_FILLERS = 300
_MOST_CUES = 50


class Cue(NamedTuple):
    kind: str
    start: int
    end: int


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda w: (-len(w), w)))) + ")"


def listed(name: str) -> str:
    return any_of(LISTS[name])


_UNSPACED_CUE = re.compile(any_of(cue for cue in _KINDS if re.match(f"[{UNSPACED}]", cue)))
_BY_KEY: dict[str, list[str]] = {}
for _cue in _KINDS:
    _BY_KEY.setdefault(max(_PIECE.findall(_cue), key=len), []).append(_cue)
_KEYS = frozenset(_BY_KEY)


def pieces(lower: str) -> set[str]:
    """The text's words. A look among them spares most messages every pattern."""
    return set(_PIECE.findall(lower))


def find_cues(lower: str, words: set[str]) -> list[Cue]:
    found: list[re.Match[str]] = []
    if keys := words & _KEYS:
        present = (cue for key in keys for cue in _BY_KEY[key] if cue in lower)
        found += [match for cue in present for match in _whole(cue).finditer(lower)]
    if not lower.isascii():
        found += _UNSPACED_CUE.finditer(lower)
    if not found:
        return []
    cues = {Cue(kind, *each.span()) for each in found for kind in _KINDS[each[0]]}
    return sorted(cues, key=lambda cue: (cue.start, cue))[:_MOST_CUES]


@functools.cache
def _whole(cue: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(cue)}(?!\w)")


def is_rare(word: str) -> bool:
    """Whether everyday English and Russian chat lacks it."""
    return word.lower() not in _ranks()


def is_compound(word: str) -> bool:
    """Whether it is everyday words run together, as in "bluebadger" and "ilovetacos"."""
    word, ranks = word.lower(), _ranks()
    if not 7 <= len(word) <= 40 or word in ranks or word.endswith(("ly", "ing", "ed")):
        return False
    reached = {0, 1} if word[0] == "i" else {0}
    for end in range(2, len(word) + 1):
        pieces = (word[start:end] for start in reached)
        if any(is_filler(p) if len(p) == 2 else len(p) > 2 and p in ranks for p in pieces):
            reached.add(end)
    return len(word) in reached


def is_filler(word: str) -> bool:
    """Whether it is among the commonest few hundred words, which carry a sentence."""
    return word.lower() in fillers()


@functools.cache
def fillers() -> frozenset[str]:
    return frozenset(word for word, rank in _ranks().items() if rank < _FILLERS)


@functools.cache
def _ranks() -> dict[str, int]:
    files = (resource("private_details", f"words-{language}.txt") for language in ("ru", "en"))
    lists = (file.read_text("utf-8").split() for file in files)
    return {word: rank for words in lists for rank, word in enumerate(words)}
