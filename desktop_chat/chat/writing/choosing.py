"""Choosing a reply among the pool's candidates and a learned person's real replies."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, takewhile

from desktop_chat.chat.imitation import Aim, Offer
from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.writing.candidate import Candidate
from desktop_chat.chat.writing.decency import has_slur, is_decent, is_sexual
from desktop_chat.chat.writing.evidence import gather
from desktop_chat.chat.writing.pool import Pool
from desktop_chat.chat.writing.repeats import Repetition
from desktop_chat.chat.writing.sampling import Writer
from desktop_chat.chat.writing.unjudged import score_unjudged
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why
from desktop_chat.models.scorers import judge

ROUNDS = 3
SPECIFIC_BONUS = 0.6
"""Like the next two, it is added to the log of the chance that a reply makes sense."""
STALENESS_WEIGHT = 0.2
CURIOSITY = 0.06
"""A question's bonus for each of the last three replies in a row that asked none."""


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
    aim: Aim | None = None,
    allows: Callable[[str], bool] = bool,
    still_true: Callable[[str], bool] = bool,
    rejected: Sequence[str] = (),
    adventurousness: float = 0.5,
    is_english: bool = True,
    own_words_only: bool = False,
    rng: random.Random,
) -> Proposal | None:
    """The best reply to the last of `messages` that passes every check, if there is one.

    `allows` is the costly check against the store, so it sees only the best, one at a time.
    """
    turns, learned = alternating_turns(messages), persona.kind == "learned"
    said = [message.text for message in messages if message.role == "persona"]
    repetition = Repetition([*said, *rejected], messages[-1].text)
    unasked = 0 if learned else len(list(takewhile(lambda t: "?" not in t, reversed(said[-3:]))))

    def keep(text: str) -> bool:
        return repetition.is_fresh(text) and may_say(persona, text)

    def bonus(one: Candidate) -> float:
        for_asking = CURIOSITY * unasked if "?" in one.text else 0
        return for_asking - STALENESS_WEIGHT * repetition.staleness(one.text)

    def ranked() -> Iterator[Proposal]:
        pool = Pool(writer, persona, turns, facts, keep, rng, aim)
        for attempt in range(ROUNDS):
            found = pool.sampled(adventurousness + 0.15 * attempt)
            if is_english and attempt == 0 and not own_words_only:
                found += pool.written(still_true)
            if is_english:
                offers = _judged(writer, turns, facts, found, bonus)
            else:
                sampled = [Proposal(one.text, Why("model", tuple(facts))) for one in found]
                offers = score_unjudged(writer, turns, [*real_replies, *sampled])
            best_first = aim.replies(offers) if aim else sorted(offers, key=lambda one: -one.score)
            yield from (Proposal(one.text, one.why) for one in best_first if keep(one.text))

    best = next((proposal for proposal in ranked() if allows(proposal.text)), None)
    if not is_english:
        return best
    offers = [real for real in real_replies if keep(real.text) and allows(real.text)]
    offers += [best] if best else []
    if len(offers) < 2:
        return next(iter(offers), None)
    fits = writer.fits(turns, facts, [offer.text for offer in offers])
    return offers[fits.index(max(fits))]


def _judged(
    writer: Writer,
    turns: Sequence[str],
    facts: Sequence[str],
    candidates: Sequence[Candidate],
    bonus: Callable[[Candidate], float],
) -> list[Offer]:
    """A specific reply wins only where it is about as likely to make sense."""
    if not candidates:
        return []
    verdicts = judge(gather(writer, turns, facts, candidates)).tolist()
    return [
        Offer(
            math.log(sensible + 1e-9) + SPECIFIC_BONUS * specific + bonus(one),
            one.text,
            Why("model" if one.origin == "sampled" else "written", tuple(facts), sensible),
        )
        for one, (sensible, specific) in zip(candidates, verdicts, strict=True)
    ]
