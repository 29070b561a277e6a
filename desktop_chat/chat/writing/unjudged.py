"""Scoring candidates in a language that the judge cannot read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from desktop_chat.chat.imitation import Offer, asks
from desktop_chat.core.records import Proposal

if TYPE_CHECKING:
    from desktop_chat.chat.writing.sampling import Writer

INFORMATION_WEIGHT = 0.06
SURPRISE_WEIGHT = 0.15
"""Of each nat of a sample, any of which may be where it stops making sense."""
MOST_INFORMATION = 8
"""In nats. More comes from echoing the message, or from a network that was never trained."""
UNLIKENESS_WEIGHT = 6
SAME_LIKENESS = 0.75
SAMPLE_RISK = 1.4
ANSWER_RISK = 0.8
"""More, since a network that has only the history to learn from can react, but hardly answer."""


def score_unjudged(
    writer: "Writer", turns: Sequence[str], candidates: Sequence[Proposal]
) -> list[Offer]:
    """A real reply is sound but may not fit here. A sample must also be likely, to be sound."""
    if not (texts := [one.text for one in candidates]):
        return []
    here = map(sum, writer.log_likelihoods(turns, [], texts))
    anywhere = map(sum, writer.log_likelihoods([], [], texts))
    offers = []
    for one, likelihood, usual in zip(candidates, here, anywhere, strict=True):
        if one.why.source == "history":
            risk = UNLIKENESS_WEIGHT * max(0, SAME_LIKENESS - (one.why.confidence or 0))
        else:
            risk = SAMPLE_RISK + ANSWER_RISK * asks(turns[-1]) - SURPRISE_WEIGHT * likelihood
        information = max(-MOST_INFORMATION, min(likelihood - usual, MOST_INFORMATION))
        offers.append(Offer(INFORMATION_WEIGHT * information - risk, one.text, one.why))
    return offers
