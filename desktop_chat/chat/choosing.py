"""Choosing a reply among the network's samples and a learned person's real replies."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from desktop_chat.chat import imitation
from desktop_chat.chat.decency import has_slur, is_decent, is_sexual
from desktop_chat.chat.repetition import Repetition
from desktop_chat.chat.writing import Writer
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why

ROUNDS = 4
STALENESS_WEIGHT = 0.6


def alternating_turns(messages: Sequence[SavedMessage]) -> list[str]:
    """Join each side's runs of messages, as in training."""
    runs = groupby(messages, key=lambda message: message.role == "persona")
    return ["\n".join(message.text for message in run) for _, run in runs]


def may_say(persona: Persona, text: str) -> bool:
    """A learned person keeps their own swearing. Nobody gets slurs or sexual content."""
    if persona.kind == "learned":
        return not has_slur(text) and not is_sexual(text) and imitation.may_say(text)
    return is_decent(text)


def choose(
    writer: Writer,
    persona: Persona,
    messages: Sequence[SavedMessage],
    *,
    facts: Sequence[str],
    real_replies: Sequence[Proposal] = (),
    allows: Callable[[str], bool] = bool,
    rejected: Sequence[str] = (),
    adventurousness: float = 0.5,
    rng: random.Random,
) -> Proposal | None:
    """The best reply to the last of `messages` that passes every check, if there is one.

    `allows` is the costly check against the store, so it sees only the best, one at a time.
    """
    turns = alternating_turns(messages)
    said = [message.text for message in messages if message.role == "persona"]
    repetition = Repetition([*said, *rejected], messages[-1].text)

    def keep(text: str) -> bool:
        return repetition.is_fresh(text) and may_say(persona, text)

    def sampled() -> Iterator[str]:
        for attempt in range(ROUNDS):
            candidates = writer.candidates(
                turns,
                facts,
                rng.getrandbits(32),
                adventurousness=adventurousness + 0.15 * attempt,
                may_shorten=persona.kind != "learned",
                keep=keep,
            )
            candidates.sort(key=lambda c: STALENESS_WEIGHT * repetition.staleness(c.text) - c.score)
            yield from (candidate.text for candidate in candidates)

    best = next(filter(allows, sampled()), None)
    offers = [real for real in real_replies if keep(real.text) and allows(real.text)]
    offers += [Proposal(best, Why("model", tuple(facts)))] if best else []
    if len(offers) < 2:
        return next(iter(offers), None)
    fits = writer.fits(turns, facts, [offer.text for offer in offers])
    return offers[fits.index(max(fits))]
