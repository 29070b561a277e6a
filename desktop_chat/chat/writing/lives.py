"""The starters' backstories, less whatever the user has changed about them."""

import functools
from collections.abc import Collection, Sequence

from desktop_chat.chat.built_in import shipped_starters
from desktop_chat.chat.writing.written import nearest, stems
from desktop_chat.core import paths
from desktop_chat.models.encoders import shared_encoder
from desktop_chat.models.listener import listen

_BEARS_ON = 0.35
_SAME_QUESTION = 0.95
_FOLLOW_UP_WORDS = 5
_FRAME = stems("have named name like love enjoy hate play live work don years old study grew long")
"""Words of the starters' facts that do not say which fact it is."""


class Life:
    def __init__(self, voice: str, current_facts: Collection[str]) -> None:
        self._voice = voice
        changed = [fact for fact in shipped_starters()[voice].facts if fact not in current_facts]
        self._outdated = stems(" ".join(changed)) - _FRAME
        self._outdated |= {word for fact in changed for word in fact.split() if word.isdigit()}

    def still_true(self, text: str) -> bool:
        """It touches on no fact that the user has edited or erased."""
        return self._outdated.isdisjoint([*stems(text), *text.strip(".").split()])

    def tells(self, fact: str) -> bool:
        """Whether the fact has no word that the backstory lacks."""
        return stems(fact) - _FRAME <= stems(" ".join(backstory(self._voice)))

    def answers(self, turns: Sequence[str]) -> list[str]:
        """The replies that were written for this very question."""
        found = nearest(listen(turns), turns[-1:], self._voice, with_life=True)
        same = (one.text for one in found if one.is_life and one.message >= _SAME_QUESTION)
        return list(filter(self.still_true, same))

    def bearing_on(self, turns: Sequence[str], limit: int) -> list[str]:
        """The backstory's sentences that are nearest to the message, if near at all."""
        # "Why?" is about whatever was said before it.
        text = " ".join(turns[-2:]) if len(turns[-1].split()) <= _FOLLOW_UP_WORDS else turns[-1]
        story, encode = backstory(self._voice), shared_encoder().encode
        cosines = encode(story) @ encode([text])[0]
        near = (story[at] for at in (-cosines).argsort() if cosines[at] >= _BEARS_ON)
        return list(filter(self.still_true, near))[:limit]


@functools.cache
def backstory(voice: str) -> list[str]:
    return paths.resource("starters", f"{voice}-life.txt").read_text("utf-8").splitlines()
