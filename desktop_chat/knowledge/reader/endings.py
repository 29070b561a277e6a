"""News that ends a fact without denying it: "we broke up", "Tib died", "I got fired"."""

import re

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english.lexicon import ontology_file
from desktop_chat.knowledge.english.words import has_word, words
from desktop_chat.knowledge.graph.entities import (
    Entity,
    belongings,
    facts_of,
    holding,
    introductions,
)
from desktop_chat.knowledge.graph.ontology import is_being
from desktop_chat.knowledge.reader.clauses import Clause
from desktop_chat.knowledge.reader.referents import Referents


def ended_by(referents: Referents, clause: Clause, subject: Entity) -> list[Fact]:
    """Call this right after `referents.enter(clause)`."""
    if has_word(clause.text, "negation", "unsure"):
        return []
    db, me, text = referents.db, referents.me, " ".join(words(clause.text))
    endings = ontology_file("endings")
    nodes: list[str] = []
    if re.search(endings["job"], text) and subject.is_root:
        return holding(facts_of(db, subject, "job", "work", "employer"))
    if re.search(endings["life"], text) and subject.name and is_being(subject.noun):
        nodes = [subject.node]
    elif re.search(endings["couple"], text) and has_word(text, "first_person"):
        partners = belongings(db, me, "partner", lost=False)
        people = {one.node for span in clause.mentions for one in referents.entities(span)}
        nodes = partners if people <= {me.node, *partners} else []
    return [fact for node in nodes for fact in holding(introductions(db, me.persona_id, node))]


def is_sad_news(text: str) -> bool:
    plain = " ".join(words(text))
    is_loss = any(re.search(pattern, plain) for pattern in ontology_file("endings").values())
    return (is_loss or has_word(text, "sad")) and not has_word(text, "negation")
