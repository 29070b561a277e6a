"""From a question's labelled spans to what it asks of the store."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from desktop_chat.knowledge.english import (
    content_words,
    has_word,
    is_a,
    is_pronoun,
    listed,
    noun_phrase,
    words,
)
from desktop_chat.knowledge.graph import (
    DESCRIBING,
    FAVOURITE,
    Entity,
    belongings,
    entity_at,
    is_being,
    relation_for_noun,
    taste_category,
)
from desktop_chat.knowledge.reader.claims import subject_and_relation
from desktop_chat.knowledge.reader.clauses import Clause, Span, read
from desktop_chat.knowledge.reader.referents import Referents

_SURE = 0.5
_MENTIONS = ("none", "of", "named", "nickname", "bare")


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


@dataclass(frozen=True, slots=True)
class Question:
    clause: Clause
    subject: Entity | None
    queries: list[Query]

    @property
    def query(self) -> Query | None:
        return self.queries[0] if self.queries else None

    @property
    def about(self) -> Entity | None:
        return self.queries[0].entity if self.queries else self.subject


def find_questions(referents: Referents, text: str) -> Iterator[Question]:
    """A statement about the listener counts: "you live in Paris" wants an answer as well."""
    own: list[Query] = []
    for clause in read(text):
        referents.enter(clause)
        subject, queries = referents.subject_of(clause), find_queries(referents, clause)
        if clause.turns_back:
            own = own or [q for q in _last_queries(referents) if q.entity == referents.me]
            yield Question(clause, None, [Query(referents.you, q.relation) for q in own[-1:]])
        elif clause.kind == "question":
            yield Question(clause, subject, queries or _follow_up(referents, clause, subject))
        elif clause.kind == "statement":
            plain = [query for query in queries if query.relation not in DESCRIBING]
            own = [query for query in plain if query.entity == referents.me]
            if led := [q for q in plain if q.entity.persona_id == referents.you.persona_id]:
                yield Question(clause, subject, led)


def find_queries(referents: Referents, clause: Clause) -> list[Query]:
    """Call this right after `referents.enter(clause)`."""
    spans = [s for s in clause.spans if s.relation not in _MENTIONS and s.confidence >= _SURE]
    spans = [span for span in spans if span.asked] or spans
    if queries := [query for span in spans for query in _span_queries(referents, clause, span)]:
        return queries
    return _noun_queries(referents, clause) if clause.spans else []


def _span_queries(referents: Referents, clause: Clause, span: Span) -> list[Query]:
    owners, relation = subject_and_relation(referents, span)
    asking, value = (span.text, "") if span.asked else ("", span.text)
    noun = span.subject if span.subject and span.subject.relation == "of" else None
    if relation in ("likes", "allergy") and not has_word(asking, "asking"):
        asking = ""  # "is there anything I'm allergic to?" names no kind.
    if is_pronoun(value) or has_word(value, "pointing"):
        return []
    if relation == "about" and not span.subject:
        owners = [referents.me]
    elif noun and relation == "about" and (named := relation_for_noun(noun.text)):
        owners, relation = referents.owners(noun), named  # "tell me about your job"
    elif (
        noun and relation in ("about", "is_a", "is") and noun_phrase(noun.text) in ("pet", "family")
    ):
        owners, relation, asking = referents.owners(noun), "has", noun.text
    elif value and (named := relation_for_noun(value)) and relation in ("has", named):
        relation, value = named, ""  # "do you have any hobbies?"
    elif relation == "partner":
        db, relation = referents.db, "name"
        owners = [
            entity_at(db, o.persona_id, n) for o in owners for n in belongings(db, o, "partner")
        ]
    elif relation == "has" and is_a(value, "car") and noun_phrase(value) != "car":
        relation = "drives"
    queries = [Query(owner, relation, value, span.mode, asking) for owner in owners]
    best = relation == "likes" and has_word(clause.text, "best")
    if queries and queries[0].category and (best or relation == FAVOURITE):
        favourite = f"{FAVOURITE} {taste_category(queries[0].category)}"
        return [replace(query, relation=favourite) for query in queries]
    return queries


def _noun_queries(referents: Referents, clause: Clause) -> list[Query]:
    """For "my address?", "list my pets" and "is your cat called Tom?"."""
    last = clause.spans[-1]
    named = next((span for span in clause.spans if span.relation in ("named", "name")), None)
    spanned = set(content_words(" ".join(span.text for span in clause.spans)))
    rest = set(content_words(clause.text)) - spanned - listed("telling") - listed("forgetting")
    if named and not named.asked and not rest - listed("naming"):
        return [Query(entity, "name", named.text) for entity in referents.owners(named)[:1]]
    if last.relation == "bare" or rest or "like" in words(clause.text):
        return []
    if relation := relation_for_noun(last.text):
        return [Query(owner, relation) for owner in referents.owners(last)]
    lists = clause.kind == "question" and not has_word(clause.text, "asking")
    if last.relation == "of" and is_being(last.text) and lists and has_word(clause.text, "telling"):
        return [Query(owner, "has", asking=last.text) for owner in referents.owners(last)]
    return []


def _last_queries(referents: Referents) -> list[Query]:
    """What the user's previous message asked or told."""
    history = referents.history
    if len(history) < 2 or history[-2].role != "user" or referents.me.persona_id is not None:
        return []
    earlier, found = referents.as_of(len(history) - 2), []
    for clause in read(history[-2].text):
        earlier.enter(clause)
        found += find_queries(earlier, clause)
    return found


def _follow_up(referents: Referents, clause: Clause, subject: Entity | None) -> list[Query]:
    """A bare "and my brother?" asks again what was just asked."""
    mentions = words(" ".join(span.text for span in clause.spans))
    if not subject or not mentions or set(words(clause.text)) - {*mentions, *listed("turning")}:
        return []
    return [replace(q, entity=subject) for q in _last_queries(referents)[-1:] if not q.value]
