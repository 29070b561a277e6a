"""Measure the triples that real talk gives, on turns and chats that training never reads.

python -m training.knowledge.triples turns|summaries|chats tuning|test

`turns` counts the labelled turns that give a triple. `summaries` counts those that MSC's own
annotators summarised, passing news included, in its validation split. `chats` imports whole
conversations, and lists each stored fact over its message, to be judged.
"""

import argparse
import json
import random
from collections import Counter
from itertools import pairwise

from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.graph.ontology import means_the_same
from desktop_chat.knowledge.reader.claims import Claim
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.updates.learn import claims_in
from desktop_chat.store.messages.conversations import add_message, start_conversation
from desktop_chat.store.personas import add_persona
from training.corpora.records import read_text
from training.knowledge.tagger.real import labelled_sheets
from training.knowledge.tagger.sheets import TEST_SHEET, TUNING_SHEET, shuffled
from training.trial import Trial, trial

_CHATS = {"chitchat": 80, "gapchat": 20}
_FEWEST_TURNS, _SUMMARIES = 15, 300


def turns(split: str) -> None:
    counts: Counter[str] = Counter()
    with trial() as chat:
        for turn in labelled_sheets()[TEST_SHEET if split == "test" else TUNING_SHEET]:
            claims = _claims(chat, turn.before, turn.text)
            values = [claim.fact.value for claim in claims if claim.fact.value]
            agrees = any(means_the_same(v, one.value) for v in values for one in turn.triples)
            side = "with a fact" if turn.triples else "with none"
            counts.update({side: 1, f"{side}, given a triple": bool(values)})
            counts["with a fact, given one of the labelled values"] += agrees
            if split == "tuning" and (claims or turn.triples):
                print(f"{turn.text!r}\n  {list(map('|'.join, turn.triples))}")
                print(f"  {[('(past) ' * c.past) + c.fact.text for c in claims]}")
    for name, count in sorted(counts.items()):
        print(f"Turns {name}: {count}")


def summaries(split: str) -> None:
    name = f"msc/msc_personasummary/session_{4 if split == 'test' else 3}/valid.txt.xz"
    pairs = [
        (before["text"], turn["text"])
        for line in read_text(name).splitlines()
        for before, turn in pairwise(json.loads(line)["dialog"])
        if turn.get("persona_text")
    ]
    with trial() as chat:
        found = [_claims(chat, *pair) for pair in random.Random(0).sample(pairs, _SUMMARIES)]
    given = sum(any(claim.fact.value for claim in claims) for claims in found)
    print(f"{given} of {_SUMMARIES} give a triple")


def _claims(chat: Trial, before: str, text: str) -> list[Claim]:
    """What the text says outright to an empty store."""
    history = [SavedMessage(0, 0, "persona", "", before, None)] if before else []
    claims = claims_in(Referents(chat.db, chat.persona, history), text)
    return [claim for claim in claims if not claim.implied]


def chats(split: str) -> None:
    number = 0
    for corpus, count in _CHATS.items():
        unseen = [one for one in shuffled(corpus)[::-1] if len(one) >= _FEWEST_TURNS]
        for texts in unseen[count : 2 * count] if split == "test" else unseen[:count]:
            with trial() as chat:
                db, knowledge = chat.db, chat.companion.knowledge
                persona = add_persona(db, "Sam", kind="learned", voice="everyday")
                conversation = start_conversation(db, persona.id).id
                messages = [
                    add_message(db, conversation, "persona" if at % 2 else "user", "Sam", text)
                    for at, text in enumerate(texts)
                ]
                knowledge.learn_from_history(persona, messages)
                for fact in knowledge.facts(persona):
                    number += 1
                    source = knowledge.source(fact.id)
                    print(f"{number} {fact.text}{' (past)' * (not fact.current)}")
                    print(f"    {source and source.text!r}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["turns", "summaries", "chats"])
    parser.add_argument("split", choices=["tuning", "test"])
    arguments = parser.parse_args()
    {"turns": turns, "summaries": summaries, "chats": chats}[arguments.measure](arguments.split)
