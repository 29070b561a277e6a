"""Passwords and passphrases, known by the cue beside them or by the request that they answer."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from desktop_chat.core.private_details.words import (
    END,
    LETTERS,
    LISTS,
    Cue,
    Span,
    is_compound,
    is_filler,
    is_rare,
    listed,
)

PASSWORD_KINDS = frozenset({"password", "phrase"})
_TOLD = re.compile(
    rf"""(?:,[^,.!?]{{1,60}},(?=\ is\ )|\ \([^)]{{1,60}}\))?
    (?:\s+(?:for|to|of|on|at|für|de|del|da|do|du|от|для)(?:\s+[\w'’-]+){{1,6}}?)??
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
_SHOUTED = re.compile(r" ([A-Z]{5,})\b")
_RANDOM = re.compile(r"[^\Waeiouy]{7}", re.IGNORECASE)
_LAST_WORDS = re.compile(r" ([^\s?]{5,30}(?<!ed)(?: [^\s?]{4,30}){0,3})$")
_SET = re.compile(r"\b(?:(?:re)?set|chang|updat|switch|made)", re.IGNORECASE)
_QUOTED = re.compile(
    r"\"[^\"\n]{3,120}\"|“[^”\n]{3,120}”|«[^»\n]{3,120}»|(?<!\w)'[^'\n]{3,120}'(?!\w)"
)
_CLAUSE = re.compile(
    r"\S+?(?: \S+?){0,24}?(?=[.,;?)]*(?:$|\n)|[.,;?)]+\s"
    r"|\s(?:[-(]|(?:btw|lol|ok|but|if)\b|(?:all|no|with(?: a)?) (?:lower|cap|space|one word)))",
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(
    r"""(?:i\ )?(?:dunno|idk|no\ (?:idea|clue|way)|not\ (?:sure|telling)|(?:do|ca)n['’]?t|forg[eo]t
    |(?:hang|hold)\ on|(?:one|1)\ (?:sec|min|mo)|wait|lemme|let\ me|thanks|ask\ )[^,:.]*$""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORT_ANSWER_WORDS = 8
_PLAIN_SHARE = 0.7
_TELLING_WORDS = 20


def find_announced(text: str, cues: Sequence[Cue]) -> Iterator[Span]:
    """What the cues point to, whatever it looks like."""
    for cue in cues:
        told = _TOLD.match(text, cue.end, cue.end + 120)
        if told and told[0].endswith((" to ", " as ")) and not _SET.search(text, 0, told.end()):
            told = None  # As in "the password to the laptop".
        clause = told and (_QUOTED.match(text, told.end()) or _CLAUSE.match(text, told.end()))
        if cue.kind in PASSWORD_KINDS:
            if told and clause and _may_be_secret(clause[0], cue, is_sure=bool(told["sign"])):
                yield _narrowed(clause[0], clause.start())
            else:
                yield from _password_nearby(text, cue, cues)
        elif cue.kind == "wallet":
            yield from _plain_runs(text, cues, least=4)
        elif cue.kind in ("login", "code", "numbered") and clause:
            yield from _told_code(clause, cue)
        elif cue.kind == "code" and (code := _SHOUTED.match(text, cue.end)) and is_rare(code[1]):
            yield code.span(1)
    if any(cue.kind in PASSWORD_KINDS for cue in cues):
        yield from (match.span() for match in _QUOTED.finditer(text))
        yield from _odd_words(text, cues, lambda word: len(word) > 5)
    elif any(cue.kind == "login" and not _PASSED.match(text, cue.start) for cue in cues):
        yield from _odd_words(text, cues, lambda w: is_compound(w) or bool(_RANDOM.search(w)))


def _password_nearby(text: str, cue: Cue, cues: Sequence[Cue]) -> Iterator[Span]:
    """As in "sunflower is the password" and "netflix pw sunflower"."""
    start = max(0, cue.start - 160)
    if before := _TOLD_AFTER.search(text[start : cue.start]):
        if _may_be_secret(before["secret"], cue):
            yield _narrowed(before["secret"], start + before.start("secret"))
    elif cue.kind == "phrase":
        yield from _plain_runs(text, cues)
    elif cue.start < 20 and (last := _LAST_WORDS.match(text, cue.end)):
        is_plain = not any(map(is_filler, last[1].split()))
        yield from [last.span(1)] if is_plain and _may_be_secret(last[1], cue) else []


def _plain_runs(text: str, cues: Sequence[Cue], least: int = 3) -> Iterator[Span]:
    """Runs of words with next to no grammar between them, as in a passphrase."""
    for cue in cues:
        text = text[: cue.start] + "," * (cue.end - cue.start) + text[cue.end :]
    for run in re.finditer(r"[^\W\d_]+(?: [^\W\d_]+)+", text):
        words = list(LETTERS.finditer(text, *run.span()))
        plain = [word for word in words if not is_filler(word[0])]
        if len(plain) >= least:
            between = [word for word in words if plain[0].start() <= word.start() < plain[-1].end()]
            if len(plain) >= _PLAIN_SHARE * len(between):
                yield plain[0].start(), plain[-1].end()


def _told_code(clause: re.Match[str], cue: Cue) -> Iterator[Span]:
    """As in "the lock is 314", "the code is BANANA" and "the safe is 12 left 34 right 8"."""
    first = clause[0].split()[0]
    if re.fullmatch(
        r"\d{3,8}|\d\d?(?:,? (?:left |right )?\d\d?){2,5}(?: left| right)?", clause[0]
    ) or (cue.kind == "login" and re.fullmatch(r"(?:[^\W\d_]{4,} ){1,3}\d+", clause[0])):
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
    is_one_word = not _QUOTED.match(clause) and len(first) > (11 if first.isalpha() else 5)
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
