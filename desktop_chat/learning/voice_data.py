"""Sessions as the reply model reads them, and its perplexity on them."""

import math
from collections.abc import Sequence

from desktop_chat.learning.loop import measure
from desktop_chat.learning.sessions import CONTEXT_TURNS, Session, learned_texts, with_context
from desktop_chat.models.reply import MAX_TURN_TOKENS, Dialogue, Generator

# Fewer than the model can read: a batch then mixes several moments of a small history.
WINDOW_TURNS = 12


def encode_sessions(
    generator: Generator, voice: str, sessions: Sequence[Session], *, whole: bool = False
) -> list[Dialogue]:
    """With `whole`, no target is cut short, so that any vocabulary is measured on the same text."""
    stride = WINDOW_TURNS - CONTEXT_TURNS
    windows = [
        with_context(session, start, start + stride)
        for session in sessions
        for start in range(0, len(session), stride)
    ]
    row = generator.voices.index(voice)
    dialogues = []
    for window in windows:
        if targets := [place for place, turn in enumerate(window) if turn.learn]:
            encoded = generator.subwords.encode([turn.text for turn in window[: targets[-1] + 1]])
            turns = [
                tokens if whole and place in targets else tokens[:MAX_TURN_TOKENS]
                for place, tokens in enumerate(encoded)
            ]
            dialogues.append(Dialogue(turns, (row, row), ([], []), targets))
    return dialogues


def perplexity_per_character(
    generator: Generator, voice: str, sessions: Sequence[Session]
) -> float:
    """The end of a turn counts as one character."""
    nats, _ = measure(generator.model, encode_sessions(generator, voice, sessions, whole=True))
    return math.exp(nats / sum(len(text) + 1 for text in learned_texts(sessions)))
