"""From labelled spans to the facts that a message claims. Nothing is written here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.sentences import fill, possessive, sentence, with_article
from desktop_chat.knowledge.english.words import (
    content_words,
    first_word,
    fold,
    has_word,
    is_plural,
    is_pronoun,
    listed,
    noun_phrase,
    words,
)
from desktop_chat.knowledge.graph.entities import Entity, belongings
from desktop_chat.knowledge.graph.ontology import (
    DESCRIBING,
    is_being,
    is_person,
    is_pet,
    relation_for_noun,
    relation_named,
    relations,
)
from desktop_chat.knowledge.reader.clauses import Clause, Span
from desktop_chat.knowledge.reader.endings import ended_by
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.reader.values import checked_triple

# Below these a clause is kept as text alone: a wrong triple is worse than a missed one. In a short
# clause the tagger's best guess is mostly right even when it wavers.
_SURE, _SURE_IF_SHORT, _SHORT_WORDS = 0.85, 0.55, 7


@dataclass(frozen=True, slots=True)
class Claim:
    fact: Fact
    past: bool = False
    implied: bool = False
    """Not said outright, as "my aunt is a vet" implies an aunt."""
    confidence: float = 1.0


def triple(entity: Entity, relation: str, value: str, said: str = "", mode: str = "yes") -> Claim:
    says, label = relation_named(relation).says, entity.label
    if relation == "name" and entity.plural:
        says = "one of {S} is called {V}"
    elif relation != "name" and "#" in entity.node:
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
    return Claim(fact, past=mode == "past")


def having(owner: Entity, value: str, node: str, said: str = "", mode: str = "yes") -> Claim:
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
    claims: list[Claim] = []
    message = " ".join(clause.text for clause in clauses)
    for clause in clauses:
        referents.enter(clause)
        if clause.kind != "statement":
            continue
        subject = referents.subject_of(clause)
        said = _standing_alone(referents, clause, subject)
        sure = _SURE_IF_SHORT if len(words(clause.text)) <= _SHORT_WORDS else _SURE
        told = False
        for span in clause.spans:
            confidence = min(span.confidence, clause.confidence)
            counts = doubtful_too or (confidence >= sure and _is_sound(span, clause))
            found = list(_triples(referents, span, said, message)) if counts else []
            claims += [replace(claim, confidence=confidence) for claim in found]
            told |= bool(found) and span.relation not in ("of", "named")
        if subject:
            ended = ended_by(referents, clause, subject)
            claims += [Claim(replace(fact, said=said), past=True) for fact in ended]
        if subject and not told and _is_worth_keeping(clause):
            fact = Fact(text=said, said=said, node=subject.node, persona_id=subject.persona_id)
            claims.append(Claim(fact, confidence=clause.confidence))
    return claims


def _is_sound(span: Span, clause: Clause) -> bool:
    """The clause has a word for the relation, and the span is no part of a longer noun."""
    known = relations().get(span.relation)
    if known and known.cues and not {*map(lexicon().base, words(clause.text))} & {*known.cues}:
        return False
    if span.relation == "is" and not span.subject and first_word(clause.text) in listed("neuter"):
        return False  # "This is ridiculous" is not about the speaker.
    if span.relation == "named" and _is_verb(span):
        return False
    after = span.after
    if span.relation not in ("has", "likes", "job") or any(
        s.before == words(span.text)[-1] for s in clause.spans
    ):
        return True
    is_noun = lexicon().is_noun(lexicon().singular(after)) and after not in lexicon().modifiers
    return not is_noun or has_word(after, "function", "preposition", "time", "passing", "fandom")


def _is_verb(span: Span) -> bool:
    """As "sleeps" is in "my cat sleeps all day", and "socks" is not in "my cat socks is three"."""
    base = lexicon().base(span.text)
    is_inflected = span.text.islower() and base != span.text and base in lexicon().verbs
    leads_to_verb = span.after in listed("auxiliary") or lexicon().base(span.after) != span.after
    return is_inflected and is_being(span.before) and not leads_to_verb


def _triples(referents: Referents, span: Span, said: str, message: str) -> Iterator[Claim]:
    if span.asked or span.relation in ("none", "bare", "about"):
        return
    owners, relation = subject_and_relation(referents, span)
    value, mode = span.text, span.mode
    if (relation, span.before) == ("job", "in"):
        value = f"in {value}"
    elif (relation, span.before) == ("household", "in"):
        relation = "home"
    if relation in ("job", "is_a") and len(owners) > 1 and is_plural(value):
        value = with_article(noun_phrase(value))  # "We're both teachers."
    for owner in owners:
        if relation == "of":
            for entity in referents.entities(span)[:1]:
                yield from implied_by(owner, entity, mode)
        elif relation == "partner":
            yield from _partnership(referents, owner, span, said)
        elif relation == "named" and is_pronoun(value):
            # "I met Bea. She's my aunt."
            names = [entity.name for entity in referents.entities(span) if entity.name]
            yield from (triple(owner, "name", name, said) for name in names)
        elif checked := checked_triple(owner, relation, value, message):
            if relation == "has" and (owned := referents.entities(span)):
                yield having(owner, checked[1], owned[0].node, said, mode)
            else:
                # A name in passing does not keep the clause: what that says may be retired.
                yield triple(owner, *checked, "" if relation == "named" else said, mode)


def _partnership(referents: Referents, owner: Entity, span: Span, said: str) -> Iterator[Claim]:
    node = next(iter(belongings(referents.db, owner, "partner")), f"{owner.node}/partner")
    partner = owner.owning(node, "partner")
    if checked := checked_triple(partner, "name", span.text, said):
        yield from implied_by(owner, partner, span.mode)
        yield triple(partner, *checked, said, span.mode)
        if "married" in words(said):
            yield triple(owner, "status", "married", said, span.mode)


def _is_worth_keeping(clause: Clause) -> bool:
    """It is a sentence, and says something beyond who it is about and how they feel."""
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
    return bool(rest.difference(*map(listed, ("vague", "feeling", "passing", "naming"))))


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
