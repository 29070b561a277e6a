"""Choosing a reply among the network's samples and a learned person's real replies."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, takewhile

from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.writing.decency import has_slur, is_decent, is_sexual
from desktop_chat.chat.writing.proofread import Proofreader, mend
from desktop_chat.chat.writing.repeats import Repetition
from desktop_chat.chat.writing.sampling import CONTEXT_TURNS, Writer
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why

ROUNDS = 4
STALENESS_WEIGHT = 0.35
QUESTION_BONUS = 0.2
CURIOSITY = 0.3
"""A question's further bonus for each of the last three replies in a row that asked none."""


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
    turns, learned = alternating_turns(messages), persona.kind == "learned"
    said = [message.text for message in messages if message.role == "persona"]
    repetition = Repetition([*said, *rejected], messages[-1].text)
    is_sound = Proofreader(persona.name, [*turns[-CONTEXT_TURNS:], *facts], writer.knows).is_sound

    capitals = not persona.greeting[:1].islower()

    def keep(text: str) -> bool:
        return repetition.is_fresh(text) and may_say(persona, text) and (learned or is_sound(text))

    unasked = 0 if learned else len(list(takewhile(lambda text: "?" not in text, said[:-4:-1])))

    def bonus(text: str) -> float:
        for_asking = (QUESTION_BONUS + CURIOSITY * unasked) * ("?" in text)
        return for_asking - STALENESS_WEIGHT * repetition.staleness(text)

    def sampled() -> Iterator[Proposal]:
        for attempt in range(ROUNDS):
            candidates = writer.candidates(
                turns,
                facts,
                rng.getrandbits(32),
                adventurousness=adventurousness + 0.15 * attempt,
                may_shorten=not learned,
                keep=keep,
                bonus=bonus,
            )
            for candidate in candidates:
                text = candidate.text if learned else mend(candidate.text, capitals=capitals)
                if text == candidate.text or keep(text):
                    yield Proposal(text, Why("model", tuple(facts), candidate.confidence))

    best = next((proposal for proposal in sampled() if allows(proposal.text)), None)
    offers = [real for real in real_replies if keep(real.text) and allows(real.text)]
    offers += [best] if best else []
    if len(offers) < 2:
        return next(iter(offers), None)
    fits = writer.fits(turns, facts, [offer.text for offer in offers])
    return offers[fits.index(max(fits))]
