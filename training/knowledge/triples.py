"""List the triples stored from real MSC turns, to be judged against their messages.

python -m training.knowledge.triples dev|test

Turns are drawn from MSC's validation split, which training never reads. Each is told to an empty
store. The turn's own summary is printed too, for counting the facts that were not found.
"""

import random
import sys
from collections import Counter

from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.knowledge.reader.claims import find_claims
from desktop_chat.knowledge.reader.clauses import read
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.store.database import open_store
from training.data import RUNS
from training.knowledge.examples import msc_turns

SESSIONS = {"dev": 3, "test": 4}
TURNS = 200


def main(split: str) -> None:
    turns = list(msc_turns("valid", SESSIONS[split]))
    db = open_store(RUNS / "knowledge" / "empty.sqlite")
    persona = find_persona(db, None)
    counts: Counter[str] = Counter()
    for at in sorted(random.Random(0).sample(range(len(turns)), TURNS)):
        claims = find_claims(Referents(db, persona), read(turns[at]["text"]))
        print(f"{at}: {turns[at]['text']}\n  summary: {turns[at].get('persona_text', '')}")
        claims = [c for c in claims if c.fact.persona_id is None and c.fact.value != ""]
        for claim in claims:
            kind = claim.fact.relation or "statement"
            print(f"  {kind}{' (past)' * claim.past}: {claim.fact.text}")
        if turns[at].get("persona_text"):
            counts["turns with a summary"] += 1
            counts["of those, with a triple"] += any(claim.fact.relation for claim in claims)
            counts["with a triple or a statement"] += bool(claims)
    print(dict(counts))


if __name__ == "__main__":
    main(sys.argv[1])
