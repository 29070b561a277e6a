"""Passwords, keys and seed words, known by their look."""

import re
from collections.abc import Collection, Iterator

from desktop_chat.core.private_details.words import (
    LETTERS,
    LISTS,
    UNSPACED,
    Span,
    is_compound,
    is_filler,
    is_rare,
    listed,
)

SEED_WORDS = 12
TYPING = frozenset(verb.split()[0].replace("'s", "") for verb in LISTS["typing"])

_TOKEN = re.compile(
    rf"(?![{UNSPACED}])[\w#$@*!]"
    rf"[^\s,;:=/()\[\]\"“”«»…{UNSPACED}\U0001f000-\U0001faff]{{2,200}}(?<![.?'’-])"
)
_MEASURE = re.compile(r"[$#@]?\d[\d.-]*[^\W\d_]+(?:-\d[\d.]*[a-z]+)?")
_TYPED = re.compile(
    rf"\b{listed('typing')} ([A-Za-z]{{7,40}})"
    r"(?=$|[,.!]| (?:for|as|on|to|and|all|with|like|now|then)\b)",
    re.IGNORECASE,
)
_JUMBLE = re.compile(r"[^\W\d_]\d|\d[^\W\d_]|[a-z][A-Z]|[^\W_][!#$%&*@_]+[^\W_]")
_WORD_RUN = re.compile(r"(?<!\S)(?:(?:\d\d?[.)] ?)?[a-z]{3,9}(?:,? |\n|\b)){12,}")


def find_by_look(text: str, kinds: Collection[str]) -> Iterator[Span]:
    """Words that look like a password. Beside a cue, a faint likeness is enough."""
    cued = not {"password", "phrase", "login", "code"}.isdisjoint(kinds)
    for token in _TOKEN.finditer(text):
        word = token[0]
        is_entry_code = "numbered" in kinds and re.fullmatch(r"[A-Z]{1,2}\d{3,}[A-Z]?", word)
        if is_entry_code or (not word.isalpha() and _is_jumbled(word, cued=cued)):
            yield token.span()


def find_typed(text: str) -> Iterator[Span]:
    """Words run together that someone is told to type: "try bluebadger"."""
    for match in _TYPED.finditer(text):
        word = match[1]
        is_humped = re.fullmatch(r"(?:[A-Z][a-z]{2,}){2,}", word) and is_rare(word)
        is_told = not match[0].lower().startswith(("its", "it's", "us"))
        if is_humped or (is_compound(word) and (is_told or len(text) < 30)):
            yield match.span(1)


def find_seed_words(lower: str) -> Iterator[Span]:
    """A wallet's recovery phrase: a dozen plain words with next to no grammar between them."""
    for run in _WORD_RUN.finditer(lower):
        words = list(LETTERS.finditer(lower, *run.span()))
        for at in range(len(words) - SEED_WORDS + 1):
            dozen = [word[0] for word in words[at : at + SEED_WORDS]]
            if (
                sum(map(is_filler, dozen)) <= 3
                and sum(map(is_rare, dozen)) <= 5
                and len(set(dozen)) >= SEED_WORDS - 1
                and sum(word.endswith(("s", "ing", "ed")) for word in dozen) <= 2
                and not {"and", "the", "you", "for", "with"}.intersection(dozen)
            ):
                yield words[at].start(), words[at + SEED_WORDS - 1].end()


def _is_jumbled(word: str, *, cued: bool) -> bool:
    word = re.sub(r"!+1?$|<3$", "", word)
    parts, digits = LETTERS.findall(word), sum(map(str.isdigit, word))
    if not parts or ".." in word:
        return False
    if not digits:
        return _is_joined(word, parts, cued=cued)
    if _MEASURE.fullmatch(word) and digits < 6:
        return cued and len(parts[0]) > 2 and is_rare(parts[0])
    if cued:
        return len(word) > 3 and ("." not in word or word[0].isalpha())
    is_model = len(parts) == 1 and parts[0].lower() in LISTS["counted"] and digits < 4
    return not is_model and _is_mixed(word, parts, digits)


def _is_joined(word: str, parts: list[str], *, cued: bool) -> bool:
    """Words that signs join or break: "tundra-waffle-pylon-sings", "Tr@mpoline"."""
    is_chain = len(parts) > (2 if cued else 3) and min(map(len, parts)) > 2
    signs = "#$%&*@_!" if cued else "#$@_" if word[0].isupper() else "$"
    is_spiked = re.search(rf"\w[{signs}]\w", word) and (cued or not all(map(is_filler, parts)))
    return len(word) > (4 if cued else 7) and bool(
        is_spiked or (is_chain and not any(map(is_filler, parts)))
    )


def _is_mixed(word: str, parts: list[str], digits: int) -> bool:
    """Letters and digits, mixed more than texting does in "2morrow" and "p0ssible"."""
    letters, changes = sum(map(len, parts)), len(_JUMBLE.findall(word))
    if "." in word or "?" in word:
        return bool(re.fullmatch(r"(?:[^\W\d_]{3,}\.){2,}\d+", word))
    if len(word) < 6:
        return word.isupper() and word.isalnum() and len(parts) > 2
    if "-" in word and not changes:
        return digits > 4 or (letters > 5 and digits > 1 and word[-1].isdigit())
    if digits == 1 and word[:-1].isalpha():
        return letters > 4 and (word[0].isupper() or not is_rare(word[:-1]))
    if digits == 1:
        return changes > (1 if word[0].isupper() and not word.isalnum() else 3)
    is_spelling = word[1:].islower() and not re.search(r"\d\d|\d$|[!#$%&*@_]", word)
    if is_spelling and (digits < 3 or not set(word) & set("3456789")):
        return False
    if all(map(is_filler, parts)) and len(parts[0]) < 4 and digits < 5:
        return False
    return letters > 3 + word.isupper() or digits > 4 or (changes > 2 and len(word) > 7)
