"""Passwords, keys and passphrases, known by their look or by what announces them."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from desktop_chat.core.private_details.words import (
    END,
    LETTERS,
    LISTS,
    UNSPACED,
    Cue,
    Span,
    is_compound,
    is_filler,
    is_rare,
    listed,
)

PASSWORD_KINDS = frozenset({"password", "phrase"})
SEED_WORDS = 12
TYPING = frozenset(verb.split()[0].replace("'s", "") for verb in LISTS["typing"])

_TOKEN = re.compile(
    rf"(?![{UNSPACED}])[\w#$@*!]"
    rf"[^\s,;:=/()\[\]\"“”«»…{UNSPACED}\U0001f000-\U0001faff]{{2,200}}(?<![.?'’-])"
)
_MEASURE = re.compile(r"[$#@]?\d[\d.-]*[^\W\d_]+(?:-\d[\d.]*[a-z]+)?")
_TYPED = re.compile(
    rf"\b{listed('typing')} ([A-Za-z]{{7,40}})(?=$|[,.!]| (?:for|as|on|to|and|all|with|like|now|then)\b)",
    re.IGNORECASE,
)
_JUMBLE = re.compile(r"[^\W\d_]\d|\d[^\W\d_]|[a-z][A-Z]|[^\W_][!#$%&*@_]+[^\W_]")
_TOLD = re.compile(
    rf"""(?:\s+(?:for|to|of|on|at|für|de|del|da|do|du|от|для)(?:\s+[\w'’-]+){{1,4}}?)??
    (?:(?:[\s,?]*(?:{listed("connectors")}|['’]s){END})?\s*(?P<sign>[:=]|->|\s[-–—]\s|\n)
      |[\s,?]*(?:{listed("connectors")}|['’]s){END})\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_TOLD_AFTER = re.compile(
    r"""(?:^|[.!?,:]\s)(?P<secret>[^.!?,:\n]{3,120}?)
    (?:,?\s(?:is|was|are|that['’]?s|that\ is|=)|\s?<-+)
    \s(?:the|my|our|your)\s(?:\w+\s){0,2}$""",
    re.IGNORECASE | re.VERBOSE,
)
_PASSED = re.compile(r"pass (?:to|on|by|the|it|me|you|u|her|him)\b", re.IGNORECASE)
_SET = re.compile(r"\b(?:(?:re)?set|chang|updat|switch|made)", re.IGNORECASE)
_QUOTED = re.compile(
    r"\"[^\"\n]{3,120}\"|“[^”\n]{3,120}”|«[^»\n]{3,120}»|(?<!\w)'[^'\n]{3,120}'(?!\w)"
)
_CLAUSE = re.compile(
    r"\S+?(?: \S+?){0,24}?(?=[.,;?)]*(?:$|\n)|[.,;?)]+\s"
    r"|\s(?:[-(]|(?:btw|lol|ok|but|if|all|no|with)\b))",
    re.IGNORECASE,
)
_WORD_RUN = re.compile(r"(?<!\S)(?:(?:\d\d?[.)] ?)?[a-z]{3,9}(?:,? |\n|\b)){12,}")
_SHORT_ANSWER_WORDS = 8
_TELLING_WORDS = 20


def find_by_look(text: str, kinds: Collection[str]) -> Iterator[Span]:
    """Words that look like a password. Beside a cue, a faint likeness is enough."""
    cued = not {"password", "phrase", "login", "code"}.isdisjoint(kinds)
    for token in _TOKEN.finditer(text):
        word = token[0]
        if not word.isalpha() and _is_jumbled(word, cued=cued):
            yield token.span()


def find_typed(text: str) -> Iterator[Span]:
    """Words run together that someone is told to type: "try bluebadger"."""
    for match in _TYPED.finditer(text):
        word = match[1]
        is_humped = re.fullmatch(r"(?:[A-Z][a-z]{2,}){2,}", word) and is_rare(word)
        is_told = not match[0].lower().startswith(("its", "it's", "us"))
        if is_compound(word) and (is_told or len(word) > 11 or is_humped):
            yield match.span(1)


def _is_jumbled(word: str, *, cued: bool) -> bool:
    word = re.sub(r"!+1?$|<3$", "", word)
    parts, digits = LETTERS.findall(word), sum(map(str.isdigit, word))
    if not parts or ".." in word or parts[0].lower() in LISTS["counted"]:
        return False
    measure = _MEASURE.fullmatch(word)
    if measure and digits < 6 and (len(parts[0]) < 3 or not cued or not is_rare(parts[0])):
        return False
    if cued and digits:
        return len(word) > 3
    changes = len(_JUMBLE.findall(word))
    if not digits:
        is_chain = len(parts) > (2 if cued else 3) and min(map(len, parts)) > 2
        signs = "!#$%&*@_" if cued else "#$@_" if word[0].isupper() else "$"
        is_spiked = re.search(rf"\w[{signs}]\w", word) and (cued or not all(map(is_filler, parts)))
        return len(word) > 7 and bool(is_spiked or (is_chain and not any(map(is_filler, parts))))
    if "." in word or "?" in word or len(word) < 6:
        return word.isupper() and word.isalnum() and len(parts) > 2 and len(word) > 4
    letters = sum(map(len, parts))
    if "-" in word and not changes:
        return digits > 4 or (len(parts) > 1 and digits > 1 and word[-1].isdigit())
    # Texting spells with a digit here and there, as in "2morrow" and "p0ssible".
    if digits == 1:
        is_suffixed = not word[-1].isalpha() and letters > 4 + (not word[0].isupper())
        return is_suffixed or (not word.isalnum() and changes > 1) or changes > 3
    is_spelling = word[1:].islower() and not re.search(r"\d\d|\d$|[!#$%&*@_]", word)
    if is_spelling and (digits < 3 or not set(word) & set("3456789")):
        return False
    if all(map(is_filler, parts)) and len(parts[0]) < 4 and digits < 5:
        return False
    return letters > 3 + word.isupper() or digits > 4 or (changes > 2 and len(word) > 7)


def find_announced(text: str, cues: Sequence[Cue]) -> Iterator[Span]:
    """What stands after "the password is" or before "is my password", whatever it looks like."""
    for cue in cues:
        told = _TOLD.match(text, cue.end, cue.end + 120)
        if told and told[0].endswith((" to ", " as ")) and not _SET.search(text, 0, told.end()):
            told = None  # As in "the password to the laptop".
        clause = told and (_QUOTED.match(text, told.end()) or _CLAUSE.match(text, told.end()))
        if cue.kind not in PASSWORD_KINDS:
            if clause and cue.kind in ("login", "code", "numbered"):
                yield from _told_code(clause, cue)
            continue
        if told and clause and _may_be_secret(clause[0], cue, is_sure=bool(told["sign"])):
            yield _narrowed(clause[0], clause.start())
        elif before := _TOLD_AFTER.search(text[max(0, cue.start - 160) : cue.start]):
            start = max(0, cue.start - 160) + before.start("secret")
            if _may_be_secret(before["secret"], cue):
                yield _narrowed(before["secret"], start)
        elif cue.end < len(text) <= cue.end + 30 and cue.start < 20:
            bare = re.fullmatch(r" (\S{5,})", text[cue.end :])  # As in "netflix pw sunflower".
            if bare and _may_be_secret(bare[1], cue) and not re.search(r"ed$|\?", bare[1]):
                yield cue.end + 1, len(text)
    if any(cue.kind in PASSWORD_KINDS for cue in cues):
        yield from (match.span() for match in _QUOTED.finditer(text))
        yield from _odd_words(text, cues, lambda word: len(word) > 5)
    elif any(cue.kind == "login" and not _PASSED.match(text, cue.start) for cue in cues):
        yield from _odd_words(text, cues, is_compound)


def _told_code(clause: re.Match[str], cue: Cue) -> Iterator[Span]:
    """As in "the lock is 314", "the code is BANANA" and "the safe is 12 left 34 right 8"."""
    first = clause[0].split()[0]
    if re.fullmatch(r"\d{3,8}|\d\d?(?:,? (?:left |right )?\d\d?){2,5}(?: left| right)?", clause[0]):
        yield clause.span()
    elif cue.kind != "numbered" and _is_odd(first):
        yield clause.start(), clause.start() + len(first)


def _may_be_secret(clause: str, cue: Cue, *, is_sure: bool = False) -> bool:
    words = clause.lower().rstrip("!").split()
    if sum(map(str.isalnum, clause)) < 3 or clause[0] == "\0":
        return False
    if is_sure or (cue.kind == "phrase" and sum(not is_filler(word) for word in words) > 1):
        return True
    first = re.split("['’]", words[0])[0]
    return first not in LISTS["ordinary"] | LISTS["asking"] and not all(map(is_filler, words))


def _narrowed(clause: str, start: int) -> Span:
    """A clause that opens with an odd word has its secret there; otherwise all of it may be."""
    first = clause.split()[0]
    is_one_word = not _QUOTED.match(clause) and (not first.isalpha() or len(first) > 11)
    return start, start + len(first if is_one_word else clause)


def _is_odd(word: str) -> bool:
    """In capitals, or too long and rare to be talk: "BANANA", "bluebadger"."""
    word = word.rstrip("!")
    return word.isalpha() and (
        (word.isupper() and len(word) > 4) or (len(word) > 6 and is_rare(word))
    )


def _odd_words(text: str, cues: Sequence[Cue], is_odd: Callable[[str], bool]) -> Iterator[Span]:
    """The rare words among common ones. In a language that is not on the list, all are rare."""
    words = [
        word
        for word in LETTERS.finditer(text)
        if not any(cue.start < word.end() and word.start() < cue.end for cue in cues)
    ]
    rare = [word for word in words if is_rare(word[0])]
    if 2 * len(rare) <= len(words) + 1 and len(words) <= _TELLING_WORDS:
        named = re.compile(r"['’]s |\s(?:pass|pw|wifi|login|account)|\s?[:=]", re.IGNORECASE)
        for word in rare:
            is_service = named.match(text, word.end()) or text.endswith("for ", 0, word.start())
            if is_odd(word[0]) and word[0].isascii() and not is_service:
                yield word.span()


def find_answer(text: str, kinds: Collection[str], *, is_next: bool) -> Iterator[Span]:
    """The secret in a reply to a request, when nothing in it looks like one."""
    if {"login", "code", *PASSWORD_KINDS}.isdisjoint(kinds):
        return
    words = list(LETTERS.finditer(text))
    telling = [word for word in words if not is_filler(word[0]) and len(word[0]) > 2]
    if not telling or text.endswith("?"):
        return
    odd = [word.span() for word in telling if _is_odd(word[0])]
    if PASSWORD_KINDS.isdisjoint(kinds):
        if is_next and len(words) <= _SHORT_ANSWER_WORDS and len(odd) == 1:
            yield from odd
    elif is_next and not _NO_ANSWER.match(text):
        yield 0, len(text)
    elif len(words) <= _SHORT_ANSWER_WORDS:
        yield from odd


_NO_ANSWER = re.compile(
    r"""(?:i\ )?(?:dunno|idk|no\ (?:idea|clue|way)|not\ (?:sure|telling)|(?:do|ca)n['’]?t|forg[eo]t
    |(?:hang|hold)\ on|(?:one|1)\ (?:sec|min|mo)|wait|lemme|let\ me|thanks|ask\ )[^,:.]*$""",
    re.IGNORECASE | re.VERBOSE,
)


def find_seed_words(lower: str) -> Iterator[Span]:
    """A wallet's recovery phrase: a dozen plain words with next to no grammar between them."""
    for run in _WORD_RUN.finditer(lower):
        words = list(LETTERS.finditer(lower, *run.span()))
        for at in range(len(words) - SEED_WORDS + 1):
            dozen = [word[0] for word in words[at : at + SEED_WORDS]]
            if (
                sum(map(is_filler, dozen)) <= 2
                and sum(map(is_rare, dozen)) <= 5
                and len(set(dozen)) >= SEED_WORDS - 1
                and sum(word.endswith(("s", "ing", "ed")) for word in dozen) <= 2
                and not {"and", "the", "you", "for", "with"}.intersection(dozen)
            ):
                yield words[at].start(), words[at + SEED_WORDS - 1].end()
