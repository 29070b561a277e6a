"""From labelled spans to the facts that a message claims. Nothing is written here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from desktop_chat.core.facts import Fact, Node
from desktop_chat.knowledge.english import (
    content_words,
    fill,
    first_word,
    fold,
    has_word,
    is_plural,
    is_pronoun,
    listed,
    noun_phrase,
    possessive,
    sentence,
    with_article,
    words,
)
from desktop_chat.knowledge.graph import (
    DESCRIBING,
    Entity,
    belongings,
    facts_of,
    holding,
    introductions,
    is_person,
    is_pet,
    relation_for_noun,
    relation_named,
    relations,
)
from desktop_chat.knowledge.reader.clauses import Clause, Span
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.reader.values import WHICHEVER, checked_triple

SURE = 0.6
"""Below this a span gives no triple that could replace another."""
_SURE_TO_ADD = _SURE_OF_ENDING = 0.5
_SURE_OF_STATEMENT = 0.8
_ADDING = {name for name, one in relations().items() if not one.single} - {"is"}
_COUPLED = ("married", "engaged", "in a relationship")
_COUNTED = ("has", "is_a", "job", "drives", "employer", "dwelling")


@dataclass(frozen=True, slots=True)
class Claim:
    fact: Fact
    past: bool = False
    implied: bool = False
    """Not said outright, as "my aunt is a vet" implies an aunt."""
    confidence: float = 1.0
    beside: bool = False
    """It holds beside the relation's other values, as a nickname or one twin's name does."""


def triple(entity: Entity, relation: str, value: str, said: str = "", mode: str = "yes") -> Claim:
    says, label = relation_named(relation).says, entity.label
    if relation == "name" and entity.plural:
        says = "one of {S} is called {V}"
    elif relation != "name" and entity.node.is_one_of_several:
        label = entity.name or label
    positive = mode != "no"
    text = sentence(fill(says, label, entity.plural, positive, R=relation, V=value))
    fact = Fact(
        text=text,
        node=entity.node,
        relation=relation,
        value=value,
        positive=positive,
        said=said or text,
        persona_id=entity.persona_id,
    )
    return Claim(fact, past=mode == "past", beside=relation == "name" and entity.plural)


def having(owner: Entity, value: str, node: Node, said: str = "", mode: str = "yes") -> Claim:
    claim = triple(owner, "has", value, said, mode)
    return claim if mode == "no" else replace(claim, fact=replace(claim.fact, value_node=node))


def implied_by(owner: Entity, entity: Entity, mode: str = "yes") -> list[Claim]:
    """Speaking of my aunt or my dog says that I have one; "my day" is worth no such fact."""
    noun = entity.label.removeprefix(f"{possessive(owner.label)} ").removeprefix("the ")
    if not (is_person(noun) or is_pet(noun)) or relation_for_noun(noun) or mode == "no":
        return []
    value = noun if entity.plural else with_article(noun)
    return [replace(having(owner, value, entity.node, mode=mode), implied=True)]


def subject_and_relation(referents: Referents, span: Span) -> tuple[list[Entity], str]:
    """In "my address is ...", the subject is the speaker, though the span points at "address"."""
    noun = span.subject
    if noun and noun.relation in ("none", "of") and span.relation in (*DESCRIBING, "name"):
        relation = relation_for_noun(noun.text) if noun.before != "the" else None
        locates = span.relation in ("place", "time")
        if relation and (not locates or relation in ("home", "address", "birthday")):
            return referents.owners(noun), relation
    return referents.owners(span), span.relation


def find_claims(
    referents: Referents, clauses: Sequence[Clause], *, doubtful_too: bool = False
) -> list[Claim]:
    """With `doubtful_too`, whatever is stated counts, however passing or unsure."""
    claims: list[Claim] = []
    for clause in clauses:
        referents.enter(clause)
        # A plan goes stale, so it is the agenda's to keep.
        is_plan = any(s.relation == "time" and has_word(s.text, "from_now") for s in clause.spans)
        if clause.kind != "statement" or is_plan:
            continue
        subject = referents.subject_of(clause)
        said = _standing_alone(referents, clause, subject)
        for span in clause.endings:
            if span.confidence >= _SURE_OF_ENDING:
                claims += [replace(c, confidence=span.confidence) for c in _ended(referents, span)]
        told = False
        for span in clause.spans:
            # That I have a mum lasts, though "my mum rang" does not.
            lasting = clause.confidence if span.relation == "of" else span.lasting
            confidence = min(span.confidence, lasting)
            adds = span.mode == "yes" and span.relation in _ADDING
            counts = doubtful_too or confidence >= (_SURE_TO_ADD if adds else SURE)
            found = list(_triples(referents, span, said)) if counts else []
            claims += [replace(claim, confidence=confidence) for claim in found]
            told |= bool(found) and span.relation not in ("of", "named")
        is_kept = doubtful_too or clause.lasting >= _SURE_OF_STATEMENT
        if subject and not told and is_kept and _says_more_than_who(clause):
            fact = Fact(text=said, said=said, node=subject.node, persona_id=subject.persona_id)
            claims.append(Claim(fact, confidence=clause.lasting))
    return claims


def _triples(referents: Referents, span: Span, said: str) -> Iterator[Claim]:
    if span.asked or span.relation in ("none", "bare", "about"):
        return
    owners, relation = subject_and_relation(referents, span)
    value, mode = span.text, span.mode
    if relation in _COUNTED and span.before in ("a", "an", "my") and not is_plural(value):
        value = with_article(value)
    if relation in ("job", "is_a") and len(owners) > 1 and is_plural(value):
        value = with_article(noun_phrase(value))  # "We're both teachers."
    for owner in owners:
        if relation == "of":
            for entity in referents.entities(span)[:1]:
                yield from implied_by(owner, entity, mode)
        elif relation == "partner":
            yield from _partnership(referents, owner, span, said)
        elif relation in ("named", "nickname"):
            yield from _other_names(referents, owner, span)
        elif checked := checked_triple(owner, relation, value, said, mode):
            if relation == "has" and (owned := referents.entities(span)):
                yield having(owner, checked[1], owned[0].node, said, mode)
            else:
                yield triple(owner, *checked, said, "yes" if checked[0] == "did" else mode)


def _ended(referents: Referents, span: Span) -> list[Claim]:
    """What is over: the subject's job, studies, place or partner, or with `has` the subject."""
    db, owners = referents.db, referents.owners(span)
    if len(owners) != 1:
        return []  # It does not say which of two sisters.
    (owner,) = owners
    if span.relation in ("job", "studies", "place"):
        return [triple(owner, span.relation, WHICHEVER, mode="past")]
    gone = [owner.node] if span.relation == "has" else []
    status = []
    if span.relation in ("partner", "status"):
        gone = belongings(db, owner, "partner", lost=False)
        status = [fact for fact in facts_of(db, owner, "status") if fact.value in _COUPLED]
    had = [fact for node in gone for fact in introductions(db, owner.persona_id, node)]
    return [Claim(fact, past=True) for fact in holding(had + status)]


def _other_names(referents: Referents, owner: Entity, span: Span) -> Iterator[Claim]:
    """A name in passing does not keep its clause, since what that says may be retired."""
    names = [span.text]
    if is_pronoun(span.text):  # "I met Bea. She's my aunt."
        names = [entity.name for entity in referents.entities(span) if entity.name]
    for name in [] if owner.is_root and span.relation == "named" else names:
        if checked := checked_triple(owner, "name", name):
            claim = triple(owner, *checked)
            is_nickname = span.relation == "nickname" and not owner.is_root
            yield replace(claim, beside=claim.beside or is_nickname)


def _partnership(referents: Referents, owner: Entity, span: Span, said: str) -> Iterator[Claim]:
    node = next(iter(belongings(referents.db, owner, "partner")), owner.node.owning("partner"))
    partner = owner.owning(node, "partner")
    if checked := checked_triple(partner, "name", span.text, said):
        yield from implied_by(owner, partner, span.mode)
        yield triple(partner, *checked, said, span.mode)
        if "married" in words(said):
            yield triple(owner, "status", "married", said, span.mode)


def _says_more_than_who(clause: Clause) -> bool:
    """It is a sentence, and says something beyond who it is about."""
    if not clause.mentions and not clause.opens_with_verb and first_word(clause.text) != "the":
        return False
    if any(span.relation == "bare" for span in clause.spans):
        return False
    people = [
        span.text
        for span in clause.spans
        if span.relation == "named"
        or (span.relation == "of" and is_person(span.text) | is_pet(span.text))
    ]
    rest = set(content_words(clause.text)) - set(content_words(" ".join(people)))
    return bool(rest - listed("vague") - listed("naming"))


def _standing_alone(referents: Referents, clause: Clause, subject: Entity | None) -> str:
    """The clause with its subject spelled out, to be quoted out of its context."""
    text, first = clause.text, next(iter(clause.mentions), None)
    if first and is_pronoun(first.text) and (meant := referents.entities(first)):
        word, label = fold(first.text), meant[0].name or meant[0].label
        if word in ("her", "his", "their") or (word == "its" and first.after == "name"):
            label = possessive(label)
        elif word in ("shes", "hes", "its", "thats", "theyre"):
            label = fill("{S} be~", label, meant[0].plural)
        return sentence(text[: first.start] + label + text[first.start + len(first.text) :])
    if subject and clause.opens_with_verb:
        opening = first_word(text)
        helper = (
            "be~ "
            if opening.endswith("ing")
            else {"been": "have~ ", "born": "was~ "}.get(opening, "")
        )
        rest = text[:1].lower() + text[1:]
        return sentence(fill("{S} " + helper + "{V}", subject.label, subject.plural, V=rest))
    return sentence(text)
