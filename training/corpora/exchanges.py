"""Single replies with what came before them, drawn from the corpora for the encoders to learn."""

import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from training.corpora.cleaning import cleaned
from training.corpora.records import Chat

_OURS = ("everyday", "tales")
_LONGEST_WORDS = 32


class Exchange(NamedTuple):
    corpus: str
    chat: Chat
    at: int
    """The reply's place among the chat's turns."""

    @property
    def turns(self) -> tuple[str, ...]:
        return self.chat.turns[: self.at]

    @property
    def reply(self) -> str:
        return self.chat.turns[self.at]

    @property
    def facts(self) -> tuple[str, ...]:
        return self.chat.facts[self.at % 2]


def exchanges(passes: Mapping[str, float], rng: random.Random) -> Iterator[Exchange]:
    """Each corpus's replies, that many times on average. Of ours, only the persona's."""
    for corpus, times in passes.items():
        for chat in cleaned(corpus):
            for at in range(1, len(chat.turns), 2 if corpus in _OURS else 1):
                if len(chat.turns[at].split()) <= _LONGEST_WORDS:
                    yield from [Exchange(corpus, chat, at)] * int(times + rng.random())
