"""Reading a sentence, on its own, as clauses of the story grammar."""

from dataclasses import dataclass, replace
from functools import lru_cache

from desktop_chat.models.story.grammar import (
    MAX_PHRASE_WORDS,
    Mention,
    Slots,
    match_mention,
    match_question,
    match_statement,
)
from desktop_chat.models.story.words import Words, lexicon, split_words

UNREAD = "something else"
MAX_CLAUSES = 50
MAX_CLAUSE_WORDS = 40


@dataclass(frozen=True, slots=True)
class Clause:
    pattern: str
    slots: Slots
    time: str = ""


@lru_cache(maxsize=4096)
def read_question(sentence: str) -> Clause | None:
    words, _ = _without_asides(split_words(sentence))
    # "So, where is Mary, do you think?"
    for part in _parts(words):
        for start in (0, 1) if part[0].lower() in lexicon().lists["openers"] else (0,):
            if found := match_question(part[start:]):
                return Clause(*found)
    return None


@lru_cache(maxsize=4096)
def read_statement(sentence: str) -> tuple[Clause, ...]:
    """The clauses of a sentence. One that fits no rule has the pattern `UNREAD`."""
    words, time = _without_asides(split_words(sentence))
    clauses: list[Clause] = []
    listed: list[Mention] = []
    for part in _parts(words):
        if found := match_statement(part):
            clauses += _with_subjects(Clause(*found, time), listed)
            listed = []
        elif clauses and (found := _match_without_subject(part, clauses[-1])):
            clauses += [*_with_objects(clauses[-1], listed), Clause(*found, time)]
            listed = []
        elif mention := match_mention(part):
            listed.append(mention)
        else:
            clauses.append(Clause(UNREAD, {}))
            listed = []
    if not clauses:
        return (Clause(UNREAD, {}),)
    return (*clauses, *_with_objects(clauses[-1], listed))


def _without_asides(words: Words) -> tuple[Words, str]:
    """The words less fillers, adverbs of manner and the time of day, and that time."""
    known = lexicon()
    lower = tuple(word.lower() for word in words)
    kept: list[str] = []
    time, at = "", 0
    while at < len(words):
        before = kept[-1] if kept else ""
        ends = range(at + MAX_PHRASE_WORDS, at, -1)
        phrase = next((lower[at:end] for end in ends if lower[at:end] in known.asides), None)
        if phrase and before.lower() not in known.lists["determiners"]:
            time = time if known.asides[phrase] == "filler" else known.asides[phrase]
            at += len(phrase)
            continue
        if not _is_adverb(words[at], before):
            kept.append("," if lower[at] in known.lists["joints"] else words[at])
        at += 1
    return tuple(kept), time


def _is_adverb(word: str, before: str) -> bool:
    known = lexicon()
    if not (word.islower() and word.endswith("ly")) or word in known.lists["modals"]:
        return False
    follows_name = before.istitle() and before.lower() not in known.lists["reserved"]
    return follows_name or before in known.lists["subjects"] or (before,) in known.kinds["go"]


def _parts(words: Words) -> list[Words]:
    parts = (tuple(part.split()) for part in " ".join(words).split(","))
    return [part[:MAX_CLAUSE_WORDS] for part in parts if part][:MAX_CLAUSES]


def _match_without_subject(part: Words, previous: Clause) -> tuple[str, Slots] | None:
    """The second half of "Jo went to the shed and took a rake"."""
    if 1 not in previous.slots:
        return None
    is_plural = previous.pattern.startswith("1 and") or previous.slots[1].key == "they"
    return match_statement(("they" if is_plural else "he", *part))


def _with_subjects(clause: Clause, others: list[Mention]) -> list[Clause]:
    if not others or 1 not in clause.slots:
        return [clause]
    if len(others) == 1 and clause.pattern in ("1 went to 2", "1 is in 2"):
        slots = {1: others[0], 2: clause.slots[2], 3: clause.slots[1]}
        return [Clause("1 and 3 went to 2", slots, clause.time)]
    return [*(replace(clause, slots={**clause.slots, 1: other}) for other in others), clause]


def _with_objects(clause: Clause, others: list[Mention]) -> list[Clause]:
    """The further clauses in "Jo took the rake, the hoe and a spade"."""
    if 2 not in clause.slots or " is " in clause.pattern:
        return []
    return [
        replace(clause, slots={**clause.slots, 2: other}) for other in others if other.determiner
    ]
