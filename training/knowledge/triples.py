"""List the triples stored from real MSC turns, to be judged against their messages.

python -m training.knowledge.triples dev|test

Turns are drawn from MSC's validation split, which training never reads. Each is told to an empty
store. The turn's own summary is printed too, for counting the facts that were not found.
"""

import random
import sys

from desktop_chat.chat.personas import find_persona
from desktop_chat.knowledge.claims import find_claims
from desktop_chat.knowledge.reading import read
from desktop_chat.knowledge.referents import Referents
from desktop_chat.store.database import open_store
from training.data import RUNS
from training.knowledge.examples import msc_turns

SESSIONS = {"dev": 3, "test": 2}
TURNS = 200


def main(split: str) -> None:
    turns = list(msc_turns("valid", SESSIONS[split]))
    db = open_store(RUNS / "knowledge" / "empty.sqlite")
    persona = find_persona(db, None)
    for at in sorted(random.Random(0).sample(range(len(turns)), TURNS)):
        claims = find_claims(Referents(db, persona), read(turns[at]["text"]))
        print(f"{at}: {turns[at]['text']}\n  summary: {turns[at].get('persona_text', '')}")
        for claim in claims:
            if claim.fact.persona_id is None and claim.fact.value != "":
                kind = claim.fact.relation or "statement"
                print(f"  {kind}{' (past)' * claim.past}: {claim.fact.text}")


if __name__ == "__main__":
    main(sys.argv[1])
