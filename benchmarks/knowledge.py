"""What memory adds to a turn with 10,000 facts stored, and how long mining a history takes.

python -m benchmarks.knowledge
"""

import os
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

from desktop_chat.chat.personas import create_persona
from desktop_chat.core.facts import USER, Fact
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.store import conversations, facts
from desktop_chat.store.database import open_store, transaction

FACTS, HISTORY = 10_000, 10_000
MESSAGES = (
    "my friend {name} lives in Leeds",
    "where does {name} live?",
    "I really like {noun}",
    "do I like {noun}?",
    "where did I leave the {noun}?",
    "that {noun} was such a strange thing to see",
)
NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana")


def main() -> None:
    rng = random.Random(0)
    nouns = sorted(lexicon().common & lexicon().nouns.keys())
    seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[step].append(time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as folder:
        os.environ["DESKTOP_CHAT_HOME"] = folder
        with closing(open_store()) as db:
            persona = create_persona(db, "Ada", ["I live in Lyon.", "I have a cat named Fig."])
            chat = conversations.start_conversation(db, persona.id).id
            with transaction(db):
                for _ in range(FACTS // 2):
                    one, other = rng.sample(nouns, 2)
                    liked, left = f"I like {one}.", f"I left the {one} by the {other}."
                    facts.add_fact(
                        db,
                        Fact(text=liked, said=liked, node=USER, relation="likes", value=one),
                        one,
                    )
                    facts.add_fact(db, Fact(text=left, said=left, node=USER))
            knowledge = Knowledge(db)
            knowledge.warm_up(persona)
            for name in NAMES:
                for template in MESSAGES:
                    text = template.format(name=name, noun=rng.choice(nouns))
                    history = conversations.latest_messages(db, chat, 20)
                    message = conversations.add_message(db, chat, "user", "Me", text)
                    with timed("understand and answer"):
                        knowledge.forget_request(persona, message, history)
                        knowledge.understand(persona, message, history)
                        knowledge.answer(persona, message, history, rng)
                    with timed("check one candidate"):
                        knowledge.allows(persona, f"I love {rng.choice(nouns)} too!", history)
            with transaction(db):
                told = (
                    MESSAGES[2 + 3 * (at % 4 > 0)].format(noun=rng.choice(nouns))
                    for at in range(HISTORY)
                )
                messages = [conversations.add_message(db, chat, "persona", "Ada", t) for t in told]
            with timed(f"mine {HISTORY:,} messages"):
                knowledge.learn_from_history(persona, messages)
    for step, times in seconds.items():
        print(f"{step}: median {1000 * statistics.median(times):.1f} ms")


if __name__ == "__main__":
    main()
