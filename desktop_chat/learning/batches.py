"""Whole conversations in batches of like length."""

import random
from collections.abc import Iterable

from desktop_chat.models.reply import Dialogue


def make_batches(
    dialogues: Iterable[Dialogue], *, batch_tokens: int, rng: random.Random | None = None
) -> list[list[Dialogue]]:
    """Batches of about `batch_tokens` turn tokens; with `rng`, different ones each time."""

    def rough_size(dialogue: Dialogue) -> float:
        return dialogue.size * (rng.uniform(0.8, 1.2) if rng else 1)

    ordered = sorted(dialogues, key=rough_size, reverse=True)
    left = sum(dialogue.size for dialogue in ordered)
    batches: list[list[Dialogue]] = []
    room = 0.0
    for dialogue in ordered:
        if room <= 0:
            batches.append([])
            # An even share of what is left, as a small last batch would cost nearly a whole step.
            room = left / max(1, round(left / batch_tokens))
        batches[-1].append(dialogue)
        room, left = room - dialogue.size, left - dialogue.size
    if rng:
        rng.shuffle(batches)
    return batches
