"""Retelling an example so that its messages are the persona's, or a third person's."""

import random
import re
from dataclasses import dataclass, replace

from desktop_chat.knowledge.answers.reader import Passage
from desktop_chat.knowledge.english.phrasing import swap_persons
from training.reader.wording import about, fillers, typed

_MINE = re.compile(r"\b(i|my|me|im)\b", re.IGNORECASE)
_OURS = re.compile(r"\b(we|us|our)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    question: str
    passage: Passage
    place: tuple[int, int] | None = None
    """The answer's characters in the passage's text."""
    changes: bool | None = None


def retold(group: list[Case], direct: str, rng: random.Random) -> list[Case]:
    """Most groups stay the user's. `direct` is the first case's question in its plainest form."""
    first, roll, name = group[0], rng.random(), rng.choice(fillers()["name"])
    same = [case for case in group if case.question == first.question and case.changes is None]
    if not _MINE.search(direct):
        if roll < 0.4 and not _MINE.search(first.question):
            return [_said_by(case, rng.choice(["persona", "persona", name])) for case in same]
        return group
    is_plain = "you" not in direct.lower() and first.place and not _OURS.search(first.passage.text)
    if not is_plain or roll > 0.34:
        return group
    if roll < 0.14:
        to_persona = typed(addressed(direct).rstrip("? ") + "?", rng)
        asked = [replace(case, question=to_persona) for case in same]
        return [
            *(_said_by(case, "persona") for case in asked),
            Case(asked[0].question, first.passage),
        ]
    if roll < 0.19 and (question := about(direct, name)):
        asked = [replace(case, question=question) for case in same]
        other = rng.choice([each for each in fillers()["name"] if each != name])
        return [
            *(_said_by(case, name) for case in asked),
            _said_by(Case(question, first.passage), other),
        ]
    if roll < 0.24 and (question := shared(first.question)):
        return [
            _said_by(replace(case, question=question), rng.choice(["persona", "user"]))
            for case in same
        ]
    return [*group, _said_by(replace(first, place=None), rng.choice(["persona", "persona", name]))]


def _said_by(case: Case, who: str) -> Case:
    if who == "user":
        return case
    passage = case.passage._replace(role="persona" if who == "persona" else "other", sender=who)
    return replace(case, passage=passage)


def addressed(question: str) -> str:
    """ "where do I live" is "where do you live"."""
    agreed = re.sub(r"\bam (?=I\b)", "are ", re.sub(r"\bwas (?=I\b)", "were ", question))
    return swap_persons(" ".join(agreed.split()))


def shared(question: str) -> str | None:
    """What either of two friends did in the past may be asked of as theirs."""
    if not re.search(r"\b(did|when|time|how) I\b", question, re.IGNORECASE):
        return None
    return re.sub(r"\b(did|when|time|how) [Ii]\b", r"\1 we", question).replace(" my ", " our ")
