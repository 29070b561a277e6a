"""From a question's labelled spans to what it asks of the store."""

from dataclasses import dataclass

from desktop_chat.knowledge.claims import subject_and_relation
from desktop_chat.knowledge.ontology import (
    FAVOURITE,
    is_being,
    relation_for_noun,
    taste_category,
)
from desktop_chat.knowledge.reading import Clause, Span
from desktop_chat.knowledge.referents import Entity, Referents, is_pronoun
from desktop_chat.knowledge.words import content_words, has_word, is_a, listed, noun_phrase, words


@dataclass(frozen=True, slots=True)
class Query:
    entity: Entity
    relation: str
    value: str = ""
    """What a yes-or-no question proposes. Without it, the value is what is asked for."""
    mode: str = "yes"
    asking: str = ""
    """The words that ask: "who", "how many cats", "what kind of music"."""

    @property
    def category(self) -> str:
        """The kind of thing that is asked for, if the question names one."""
        return noun_phrase(self.asking) if content_words(self.asking) else ""


def find_queries(referents: Referents, clause: Clause) -> list[Query]:
    """Call this right after `referents.enter(clause)`."""
    asked = [span for span in clause.spans if span.asked]
    proposed = [
        span for span in clause.spans if span.relation not in ("none", "of", "named", "bare")
    ]
    queries = [
        query for span in asked[:1] or proposed for query in _span_queries(referents, clause, span)
    ]
    if queries or not clause.spans:
        return queries
    # "my address?", "list my pets", "is your cat called Tom?"
    last = clause.spans[-1]
    if last.relation == "named":
        return [Query(entity, "name", last.text) for entity in referents.owners(last)[:1]]
    others = set(content_words(clause.text)) - set(
        content_words(" ".join(s.text for s in clause.spans))
    )
    if last.relation == "bare" or others - listed("telling") - {"list", "name"} - _forgetting(
        clause
    ):
        return []
    if relation := relation_for_noun(last.text):
        return [Query(owner, relation) for owner in referents.owners(last)]
    if last.relation == "of" and is_being(last.text) and not has_word(clause.text, "asking"):
        return [Query(owner, "has", asking=last.text) for owner in referents.owners(last)]
    return []


def _forgetting(clause: Clause) -> frozenset[str]:
    return listed("forgetting") if clause.kind == "forget" else frozenset()


def _span_queries(referents: Referents, clause: Clause, span: Span) -> list[Query]:
    owners, relation = subject_and_relation(referents, span)
    if relation in ("none", "of", "named", "bare"):
        return []
    asking, value = (span.text, "") if span.asked else ("", span.text)
    if relation == "about" and not span.subject:
        owners = [referents.me]
    if relation == "about" and span.subject and (named := relation_for_noun(span.subject.text)):
        owners, relation = referents.owners(span.subject), named
    elif (
        relation in ("about", "is_a", "is")
        and span.subject
        and span.subject.relation == "of"
        and noun_phrase(span.subject.text) in ("pet", "family")
    ):
        owners, relation, asking = referents.owners(span.subject), "has", span.subject.text
    elif (
        relation == "has"
        and (named := relation_for_noun(span.text))
        and named not in ("home", "name")
    ):
        relation, value, asking = named, "", ""  # "do you have any hobbies?"
    elif relation == "partner":
        nodes = [(o, n) for o in owners for n in referents.belongings(o, "partner")]
        owners, relation = [referents.entity_at(o.persona_id, n) for o, n in nodes], "name"
    category = noun_phrase(asking) if content_words(asking) else ""
    if relation == FAVOURITE or (
        relation == "likes" and category and {"best", "most", "prefer"} & set(words(clause.text))
    ):
        relation = f"{FAVOURITE} {taste_category(category)}".strip()
    if relation == "has" and value and is_a(value, "car"):
        relation = (
            "drives" if len(content_words(value)) > 1 or noun_phrase(value) != "car" else relation
        )
    if is_pronoun(value):
        return []
    return [Query(owner, relation, value, span.mode, asking) for owner in owners]
