"""Finding the fact that news ends without naming it, as "finally kicked the habit" does."""

from collections.abc import Sequence

from desktop_chat.core.facts import USER, Fact
from desktop_chat.knowledge.graph.index import FactIndex
from desktop_chat.knowledge.graph.ontology import TASTES, is_being, means_the_same
from desktop_chat.knowledge.reader.clauses import Clause
from desktop_chat.knowledge.reader.referents import Referents

_SURE, _RELATED = 0.95, 0.3
_WAYS_OF_LIFE = ("is", "is_a", "does", *TASTES)


def ended_by(
    referents: Referents, index: FactIndex, text: str, clauses: Sequence[Clause]
) -> list[Fact]:
    """The tagger knows such news better than what it is of, so only the nearest fact may end.

    Call this after the text's claims are found, and before they are settled.
    """
    from desktop_chat.models.fact_tagger import Passage, as_known, tag

    is_of_others = any(one.name or is_being(one.noun) for one in referents.mentioned)
    if is_of_others or not any(clause.kind in ("statement", "chat") for clause in clauses):
        return []
    near = [fact for fact, cosine in index.nearest(None, text, 1) if cosine >= _RELATED]
    own = [fact for fact in near if fact.node == USER and fact.relation in _WAYS_OF_LIFE]
    # "I'm off coffee" is near to liking tea, but a taste ends only by name.
    own = [f for f in own if f.relation not in TASTES or means_the_same(f.value or "", text)]
    scores = tag([Passage(as_known(fact.text), text) for fact in own])
    return [fact for fact, one in zip(own, scores, strict=True) if one["ends"][1] >= _SURE]
