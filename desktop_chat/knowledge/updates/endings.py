"""Finding the facts that news ends without denying them: "we broke up", "I sold the Volvo"."""

import re
from collections.abc import Sequence

from desktop_chat.core.facts import USER, Fact
from desktop_chat.knowledge.english.lexicon import ontology_file
from desktop_chat.knowledge.english.words import has_word, words
from desktop_chat.knowledge.graph.entities import (
    belongings,
    entity_at,
    facts_of,
    holding,
    introductions,
)
from desktop_chat.knowledge.graph.index import FactIndex
from desktop_chat.knowledge.graph.ontology import TASTES, is_being, means_the_same
from desktop_chat.knowledge.reader.clauses import Clause
from desktop_chat.knowledge.reader.referents import Referents

_SURE, _RELATED = 0.95, 0.3
_WAYS_OF_LIFE = ("is", "is_a", "does", *TASTES)


def ended_by(
    referents: Referents, index: FactIndex, text: str, clauses: Sequence[Clause]
) -> list[Fact]:
    """Call this before the text's claims are settled."""
    news = [clause for clause in clauses if clause.kind in ("statement", "chat")]
    ended = [fact for clause in news for fact in _lost(referents, clause)]
    if news and not any(one.name or is_being(one.noun) for one in referents.mentioned):
        ended += _given_up(index, text)
    return list(dict.fromkeys(ended))


def _given_up(index: FactIndex, text: str) -> list[Fact]:
    """The tagger knows such news better than what it is of, so only the nearest fact may end."""
    from desktop_chat.models.fact_tagger import Passage, as_known, tag

    near = [fact for fact, cosine in index.nearest(None, text, 1) if cosine >= _RELATED]
    own = [fact for fact in near if fact.node == USER and fact.relation in _WAYS_OF_LIFE]
    # "I'm off coffee" is near to liking tea, but a taste ends only by name.
    own = [f for f in own if f.relation not in TASTES or means_the_same(f.value or "", text)]
    scores = tag([Passage(as_known(fact.text), text) for fact in own])
    return [fact for fact, one in zip(own, scores, strict=True) if one["ends"][1] >= _SURE]


def _lost(referents: Referents, clause: Clause) -> list[Fact]:
    """A job, a partner, a life or a thing's place, by the patterns in endings.json."""
    if has_word(clause.text, "negation", "unsure"):
        return []
    db, me, text = referents.db, referents.me, " ".join(words(clause.text))
    found = {kind: re.search(one, text) for kind, one in ontology_file("endings").items()}
    nodes = belongings(db, me, "partner", lost=False) if found["couple"] else []
    if found["life"] and (named := referents.by_name(found["life"]["name"])):
        nodes.append(named.node)
    ended = facts_of(db, me, "job", "work", "employer") if found["job"] else []
    for node in belongings(db, me, found["place"]["thing"]) if found["place"] else ():
        ended += facts_of(db, entity_at(db, None, node), "place")
    return holding(ended + [fact for node in nodes for fact in introductions(db, None, node)])
