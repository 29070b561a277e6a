"""What the listener makes of the project's own conversations, for the generator to follow."""

import shelve
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from desktop_chat.models.encoders.fine_tuned import tuned_file
from desktop_chat.models.listener import conversation_pair, listen
from training.corpora.cleaning import fingerprint
from training.corpora.records import Chat
from training.data import RUNS

STEERED = ("everyday", "uptake")
"""The corpora in which the second side is a companion."""
_UNSTEERED_ONE_IN = 6


def steered(corpus: str, chats: Iterable[Chat]) -> Iterator[Chat]:
    """Some of every style stay unsteered, or the generator takes steering for a style.

    The listener's readings are kept under runs/ until it changes.
    """
    cache = RUNS / "corpora" / f"{corpus}-{tuned_file('listener').stat().st_size}.steering"
    with shelve.open(cache.as_posix()) as known:
        for chat in chats:
            steering: list[list[float]] = [[] for _ in chat.turns]
            is_steered = fingerprint(chat) % _UNSTEERED_ONE_IN > 0
            for at in range(1, len(chat.turns), 2) if is_steered else ():
                if (key := repr(conversation_pair(chat.turns[:at]))) not in known:
                    known[key] = listen(chat.turns[:at]).steering.astype(np.float16).tobytes()
                steering[at] = np.frombuffer(known[key], np.float16).astype(float).round(3).tolist()
            yield replace(chat, steering=tuple(steering))
