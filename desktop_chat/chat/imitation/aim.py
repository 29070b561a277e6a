"""What a learned person's next reply should be like, and making one like that from candidates."""

import functools
import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from desktop_chat.chat.imitation.habits import Habits, asks, has_emoji, is_run, laughs, length_of
from desktop_chat.chat.taught import plain_words
from desktop_chat.core.records import SavedMessage, Why
from desktop_chat.core.text import sentences
from desktop_chat.knowledge.recall import stems

OWN_SHARE = 0.5
OWN_WORDS_BONUS = 0.75
"""Like the next four, it is added to the log of the chance that a reply makes sense."""
LENGTH_WEIGHT = 2.0
QUESTION_WEIGHT = 1.6
EMOJI_WEIGHT = 0.3
RUN_WEIGHT = 0.3

_USUAL = Habits(length=8.0, question_share=0.3)
"""For a voice that came with neither habits nor a history."""
_OVERSHOOT, _OVERSHOOT_FROM = 1.3, 8
"""The judge prefers a few words, so a longer aim is missed by about this."""
_LENGTH_SPREAD = 0.25
_LENGTH_SLACK = 0.15
_MAKING_UP = 0.2
"""How much likelier a habit gets for each reply that the conversation is short of it."""
_REMEMBERED_REPLIES = 20
_THREE_PARTS_FROM = 18
_LIKELIEST = 7
_SENTENCE_GAP = re.compile(r"(?<=\w{3}[.!?]) (?=\w)")


class Offer(NamedTuple):
    score: float
    text: str
    why: Why


@dataclass(frozen=True)
class Aim:
    length: float
    asks: bool
    is_run: bool
    has_emoji: bool
    emoji: str = ""
    """What to add to a reply that has none; likewise `laugh`."""
    laugh: str = ""
    own_bonus: float = OWN_WORDS_BONUS
    keep: Callable[[str], bool] = bool
    """The check on a sample's words."""

    def promise(self, sample: str) -> float:
        """For a shortlist, which likelihood alone would fill with the shortest samples.

        Half of the length is enough, since a second message can follow.
        """
        share = max(length_of(sample), 1) / self.length
        return -max(0, math.log(share), -math.log(2 * share)) - (asks(sample) and not self.asks)

    def bonus(self, text: str) -> float:
        """At most 0, for a reply that is just as aimed at."""
        miss = abs(math.log(max(length_of(text), 1) / self.length))
        return -(
            LENGTH_WEIGHT * max(0, miss - _LENGTH_SLACK)
            + QUESTION_WEIGHT * (asks(text) != self.asks)
            + RUN_WEIGHT * (is_run(text) != self.is_run)
            + EMOJI_WEIGHT * (has_emoji(text) != self.has_emoji and not self.emoji)
        )

    def replies(self, offers: Sequence[Offer]) -> Iterator[Offer]:
        """The best first: each offer alone, or with others after it, as people add a message.

        All the parts must make sense, so their scores add up.
        """
        likeliest = sorted(offers, key=lambda one: -one.score)[:_LIKELIEST]
        runs: list[tuple[Offer, ...]]
        runs = [(first, then) for first in likeliest for then in offers if _can_follow(first, then)]
        if self.length >= _THREE_PARTS_FROM:
            runs += [
                (*run, last)
                for run in runs
                for last in likeliest
                if all(_can_follow(part, last) for part in run)
            ]

        def worth(one: Offer) -> float:
            return one.score + self.bonus(one.text) + self.own_bonus * (one.why.source == "model")

        for one in sorted(
            [*map(self._parted, offers), *map(self._joined, runs)], key=worth, reverse=True
        ):
            yield one._replace(text=self._finished(one.text))

    def _joined(self, parts: Sequence[Offer]) -> Offer:
        text = parts[0].text
        for part in parts[1:]:
            text += (" " if text.endswith((".", "!")) and not self.is_run else "\n") + part.text
        own = [part for part in parts if part.why.source == "model"]
        is_mostly_own = 2 * sum(length_of(part.text) for part in own) >= length_of(text)
        why = next(part.why for part in parts if (part in own) == is_mostly_own)
        return Offer(sum(part.score for part in parts), text, why)

    def _parted(self, offer: Offer) -> Offer:
        if not self.is_run or is_run(offer.text) or offer.why.source == "history":
            return offer
        text = _SENTENCE_GAP.sub("\n", offer.text, count=1)
        return offer._replace(text=text if text.endswith(".") else text.replace(".\n", "\n"))

    def _finished(self, text: str) -> str:
        for ending, has in ((self.laugh, laughs), (self.emoji, has_emoji)):
            if ending and not has(text):
                text = f"{re.sub(r'(?<![.])[.]$', '', text)} {ending}"
        return text


def aim_at(
    habits: Habits, said: Sequence[SavedMessage], rng: random.Random, *, is_light: bool
) -> Aim:
    """Draw by the person's habits, making up for where this conversation has strayed from them.

    An emoji or a laugh is added only if the message `is_light`.
    """
    habits = habits if habits.length else _USUAL
    replies = [one for one in said if one.role == "persona"][-_REMEMBERED_REPLIES:]

    def owed(share: float, has: Callable[[str], bool]) -> float:
        return _MAKING_UP * sum(share - has(reply.text) for reply in replies)

    def draw(share: float, has: Callable[[str], bool]) -> bool:
        return rng.random() < share + owed(share, has)

    sources = [one.why.source for one in replies if one.why]
    own_owed = sum(OWN_SHARE - (one == "model") for one in sources if one in ("model", "written"))
    longer = owed(0.5, lambda text: length_of(text) >= habits.length) / 2
    stretch = math.exp(rng.gauss(max(-0.5, min(longer, 0.2)), _LENGTH_SPREAD))
    emoji, is_kisses = draw(habits.emoji_share, has_emoji), not habits.emoji.strip("xX")
    return Aim(
        length=habits.length * stretch * (_OVERSHOOT if habits.length >= _OVERSHOOT_FROM else 1),
        asks=draw(habits.question_share, asks),
        is_run=draw(habits.run_share, is_run),
        has_emoji=emoji,
        emoji=habits.emoji * (emoji and (is_light or is_kisses)),
        laugh=habits.laugh * (draw(habits.laugh_share, laughs) and is_light),
        own_bonus=OWN_WORDS_BONUS + _MAKING_UP * own_owed,
    )


def _can_follow(first: Offer, then: Offer) -> bool:
    """Nothing follows a question or joins a real reply. What follows is one new sentence."""
    if asks(first.text) or "history" in (first.why.source, then.why.source):
        return False
    if len(sentences(then.text)) > 1:
        return False
    return _gist(first.text).isdisjoint(_gist(then.text))


@functools.lru_cache(maxsize=64)
def _gist(text: str) -> frozenset[str]:
    return frozenset([*stems(text), *(f"^{word}" for word in plain_words(text)[:1])])
