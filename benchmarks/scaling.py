"""A turn in the small data folder and in the large one: `python -m benchmarks.scaling`."""

import resource
import statistics
from contextlib import closing

from benchmarks.contests.rounds import seconds
from benchmarks.contests.turns import timed_chat
from benchmarks.homes import LARGE, PERSON, SMALL, filled_home
from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.chat.turn.companion import Companion
from desktop_chat.store.database import open_store
from desktop_chat.store.messages.conversations import list_conversations

ROUNDS = 3
TO_MEMORY = (
    "my friend Ana lives in Leeds",
    "where does Ana live?",
    "I really like kites",
    "do I like kites?",
    "what do I like?",
    "where did I leave the kettle?",
    "what is my dentist called?",
)


def measure(count: int) -> dict[str, float]:
    with filled_home(count), closing(open_store()) as db:
        companion = Companion(db)
        (long_chat,) = list_conversations(db, find_persona(db, None).id)
        starter, learned = timed_chat(companion), timed_chat(companion, PERSON)
        memory = [1000 * seconds(companion.say, long_chat.id, text) for text in TO_MEMORY]
    return {
        "a starter's turn": starter["cost"],
        "its 95th percentile": starter["p95"],
        "a learned persona's turn": learned["cost"],
        "that 95th percentile": learned["p95"],
        "a turn with memory": statistics.median(memory),
        "the slowest of those": max(memory),
    }


def main() -> None:
    rounds = [(measure(SMALL), measure(LARGE)) for _ in range(ROUNDS)]
    for what in rounds[0][0]:
        small, large = (
            statistics.median(r[what] for r in size) for size in zip(*rounds, strict=True)
        )
        print(f"{what}: {small:.0f} ms with {SMALL:,} messages, {large:.0f} ms with {LARGE:,}")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
