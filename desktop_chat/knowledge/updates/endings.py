"""Finding the fact that news ends without naming it, as "finally kicked the habit" does."""

from collections.abc import Sequence

from desktop_chat.core.facts import USER
from desktop_chat.knowledge.graph import TASTES, FactIndex, is_being, means_the_same
from desktop_chat.knowledge.reader import Claim, Referents, read
from desktop_chat.knowledge.updates.comparing import repeats
from desktop_chat.knowledge.updates.play import turn_before

_SURE, _RELATED = 0.95, 0.3
_WAYS_OF_LIFE = ("is", "is_a", "does", *TASTES)


def ended_by(
    referents: Referents, index: FactIndex, text: str, claims: Sequence[Claim]
) -> list[Claim]:
    """The tagger knows such news better than what it is of, so only the nearest fact may end."""
    from desktop_chat.models.fact_tagger import Passage, as_known, tag

    kinds = {clause.kind for clause in read(text, turn_before(referents.history))}
    is_of_others = any(one.name or is_being(one.noun) for one in referents.mentioned)
    if is_of_others or kinds.isdisjoint(("statement", "chat")):
        return []
    retold = [old for claim in claims if not claim.past for old in repeats(index.db, claim.fact)]
    near = [fact for fact, cosine in index.nearest(None, text, 1) if cosine >= _RELATED]
    own = [f for f in near if f.node == USER and f.relation in _WAYS_OF_LIFE and f not in retold]
    # "I'm off coffee" is near to liking tea, but a taste ends only by name.
    own = [f for f in own if f.relation not in TASTES or means_the_same(f.value or "", text)]
    scores = tag([Passage(as_known(fact.text), text) for fact in own])
    judged = zip(own, scores, strict=True)
    return [Claim(fact, past=True) for fact, one in judged if one["ends"][1] >= _SURE]
