"""How often the agenda acts on ordinary chat: `python -m training.agenda.intrusions [TURNS]`.

The turns are from conversations that it was not trained on. Each is said with six plans stored.
"""

import random
import sys
from collections import defaultdict
from datetime import datetime

from desktop_chat.core.records import USER_NAME
from desktop_chat.store.messages.conversations import add_message, delete_conversation
from training.agenda import real
from training.trial import trial

_PLANS = (
    "I have a job interview on Thursday.",
    "My sister's wedding is on the 20th.",
    "I'm flying to Rome next week.",
    "I need to pay the rent by Friday.",
    "I have a chemistry exam tomorrow.",
    "Remind me on Saturday about the vet.",
)


def main() -> None:
    count, now = int(sys.argv[1]) if sys.argv[1:] else 1000, datetime(2027, 3, 1, 9)
    by_corpus = defaultdict(list)
    for corpus, turn in real.turns(held_out=True):
        by_corpus[corpus].append(turn)
    with trial(clock=lambda: now) as chat:
        for plan in _PLANS:
            chat.say(plan)
        agenda, name = chat.app.agenda, chat.persona.name
        for corpus, turns in by_corpus.items():
            sample = random.Random(1).sample(turns, min(count, len(turns)))
            answered = planned = changed = 0
            for before, text in sample:
                started = chat.app.conversations.start(chat.persona)
                add_message(chat.db, started, "persona", name, before, now=now)
                message = add_message(chat.db, started, "user", USER_NAME, text, now=now)
                agenda.understand(message)
                notes, reply = agenda.notes(message.id), agenda.answer(message)
                answered += bool(reply)
                planned += any(not event.first_id for event, _ in notes)
                changed += any(event.first_id for event, _ in notes)
                if reply or notes:
                    print(repr(text), "->", reply.text if reply else notes[0][1], file=sys.stderr)
                delete_conversation(chat.db, started)
            print(
                f"{corpus}: of {len(sample):,} turns, {answered} were answered by the agenda,"
                f" {planned} added a plan and {changed} changed one"
            )


if __name__ == "__main__":
    main()
