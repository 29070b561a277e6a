"""The starters' backstories, less whatever the user has changed about them."""

import functools
from collections.abc import Collection, Sequence
from itertools import filterfalse

from desktop_chat.chat.built_in import shipped_starters
from desktop_chat.chat.writing.life_subjects import calls_for_a_fact, most_to_the_point
from desktop_chat.chat.writing.written import nearest, stems
from desktop_chat.core import paths
from desktop_chat.models.encoders import shared_encoder
from desktop_chat.models.listener import listen

_BEARS_ON = 0.35
_FOLLOW_UP_WORDS = 5
_FRAME = stems("have named name like love enjoy hate play live work don years old study grew long")
"""Words of the starters' facts that do not say which fact it is."""


class Life:
    def __init__(self, voice: str, current_facts: Collection[str]) -> None:
        self._voice = voice
        self._facts = sorted(current_facts)
        changed = [fact for fact in shipped_starters()[voice].facts if fact not in current_facts]
        self._outdated = stems(" ".join(changed)) - _FRAME
        self._outdated |= {word for fact in changed for word in fact.split() if word.isdigit()}

    def still_true(self, text: str) -> bool:
        """It touches on no fact that the user has edited or erased."""
        return self._outdated.isdisjoint([*stems(text), *text.strip(".").split()])

    def tells(self, fact: str) -> bool:
        """Whether the fact has no word that the backstory lacks."""
        return stems(fact) - _FRAME <= stems(" ".join(backstory(self._voice)))

    def answers(self, turns: Sequence[str], least_likeness: float) -> list[str]:
        """The replies that were written for a message like the last."""
        found = nearest(listen(turns), turns[-1:], self._voice, with_life=True)
        like = (one for one in found if one.origin == "life" and one.message >= least_likeness)
        return [one.text for one in like if self.still_true(one.text)]

    def asked_about(self, turns: Sequence[str]) -> str | None:
        """The truth on the subject, if the message asks about its life or assumes some of it."""
        if not calls_for_a_fact(turns, own_words(self._voice)):
            return None
        edits = list(filterfalse(self.tells, self._facts))
        truth = most_to_the_point(turns[-1], [*backstory(self._voice), *edits])
        if truth in edits or self.still_true(truth):
            return truth
        return most_to_the_point(turns[-1], edits) if edits else None

    def bearing_on(self, turns: Sequence[str], limit: int) -> list[str]:
        """The backstory's sentences that are nearest to the message, if near at all."""
        # "Why?" is about whatever was said before it.
        text = " ".join(turns[-2:]) if len(turns[-1].split()) <= _FOLLOW_UP_WORDS else turns[-1]
        story, encode = backstory(self._voice), shared_encoder().encode
        cosines = encode(story) @ encode([text])[0]
        near = (story[at] for at in (-cosines).argsort() if cosines[at] >= _BEARS_ON)
        return list(filter(self.still_true, near))[:limit]


@functools.cache
def own_words(voice: str) -> set[str]:
    """The stems that only its backstory has."""
    others = (line for other in shipped_starters() if other != voice for line in backstory(other))
    return stems(" ".join(backstory(voice))) - stems(" ".join(others))


@functools.cache
def backstory(voice: str) -> list[str]:
    return paths.resource("starters", f"{voice}-life.txt").read_text("utf-8").splitlines()
