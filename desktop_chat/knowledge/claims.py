"""From labelled spans to the facts that a message claims. Nothing is written here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.ontology import (
    DESCRIBING,
    is_being,
    is_person,
    relation_for_noun,
    relation_named,
)
from desktop_chat.knowledge.reading import Clause, Span
from desktop_chat.knowledge.referents import Entity, Referents, is_pronoun
from desktop_chat.knowledge.values import checked_triple
from desktop_chat.knowledge.wording import fill, possessive, sentence, with_article
from desktop_chat.knowledge.words import content_words, fold, has_word, is_a, listed, words

SURE = 0.6
"""Below this the clause is kept as text alone: a wrong triple is worse than a missed one."""


@dataclass(frozen=True, slots=True)
class Claim:
    fact: Fact
    past: bool = False
    implied: bool = False
    """ "My aunt is a vet" implies an aunt."""
    confidence: float = 1.0


def triple(
    entity: Entity,
    relation: str,
    value: str,
    said: str,
    *,
    mode: str = "yes",
    value_node: str | None = None,
) -> Claim:
    says = relation_named(relation).says
    if relation == "name" and entity.plural:
        says = "one of {S} is called {V}"
    text = fill(
        says,
        entity.label,
        plural=entity.plural,
        relation=relation,
        value=value,
        positive=mode != "no",
    )
    fact = Fact(
        text=sentence(text),
        node=entity.node,
        relation=relation,
        value=value,
        positive=mode != "no",
        value_node=value_node,
        said=said or sentence(text),
        persona_id=entity.persona_id,
    )
    return Claim(fact, past=mode == "past")


def subject_and_relation(referents: Referents, span: Span) -> tuple[list[Entity], str]:
    """ "My address is ..." is about me, though the tagger points at "address"."""
    noun = span.subject
    if noun and noun.relation in ("none", "of") and span.relation in (*DESCRIBING, "name"):
        relation = relation_for_noun(noun.text)
        is_description = span.relation in ("place", "time") and relation not in (
            "home",
            "birthday",
            "address",
        )
        if relation and not is_description and (noun.relation == "of" or noun.before != "the"):
            return referents.owners(noun), relation
    return referents.owners(span), span.relation


def find_claims(
    referents: Referents, clauses: Sequence[Clause], *, sure: float = SURE
) -> list[Claim]:
    claims: list[Claim] = []
    message = " ".join(clause.text for clause in clauses)
    for clause in clauses:
        referents.enter(clause)
        if clause.kind != "statement" or has_word(clause.text, "supposing"):
            continue
        subject = referents.subject_of(clause)
        said = _standing_alone(clause, subject)
        found = [c for span in clause.spans for c in _span_claims(referents, span, said, message)]
        found = [replace(c, confidence=min(c.confidence, clause.confidence)) for c in found]
        claims += [claim for claim in found if claim.confidence >= sure]
        told = any(
            c.confidence >= sure and not c.implied and not _only_names(c, clause) for c in found
        )
        is_bare = any(span.relation == "bare" for span in clause.spans)
        if subject and not told and not is_bare and _is_worth_keeping(clause):
            fact = Fact(text=said, said=said, node=subject.node, persona_id=subject.persona_id)
            claims.append(Claim(fact, confidence=clause.confidence))
    return claims


def _span_claims(referents: Referents, span: Span, said: str, message: str) -> Iterator[Claim]:
    if span.asked or span.relation in ("none", "bare", "about"):
        return
    owners, relation = subject_and_relation(referents, span)
    for owner in (
        owners[:1]
        if relation != "of" and not (span.subject and span.subject.text.endswith("s"))
        else owners
    ):
        for claim in _triples(referents, owner, relation, span, said, message):
            yield replace(claim, confidence=span.confidence)


def _triples(
    referents: Referents, owner: Entity, relation: str, span: Span, said: str, message: str
) -> Iterator[Claim]:
    value, mode = span.text, span.mode
    if relation == "of":
        entity = next(iter(referents.entities(span)), None)
        if entity and (is_person(value) or is_a(value, "pet")) and not relation_for_noun(value):
            noun = (
                value
                if entity.plural
                else with_article(
                    entity.label.split()[-1]
                    if " " not in value and "#" not in entity.node
                    else value
                )
            )
            yield replace(
                triple(owner, "has", noun, said, mode=mode, value_node=entity.node), implied=True
            )
    elif relation == "partner":
        node = next(iter(referents.belongings(owner, "partner")), f"{owner.node}/partner")
        partner = Entity(owner.persona_id, node, f"{possessive(owner.label)} partner")
        yield replace(
            triple(owner, "has", "a partner", said, mode=mode, value_node=node), implied=True
        )
        if "married" in words(said):
            yield triple(owner, "status", "married", said, mode=mode)
        if checked := checked_triple(partner, "name", value, message):
            yield triple(partner, *checked, said, mode=mode)
    elif relation == "named" and is_pronoun(value):
        # "I met Bea. She's my aunt."
        for earlier in referents.entities(span):
            if earlier.name:
                yield triple(owner, "name", earlier.name, said)
    elif checked := checked_triple(
        owner, "name" if relation == "named" else relation, value, message
    ):
        owned = referents.entities(span) if relation == "has" and mode != "no" else []
        yield triple(owner, *checked, said, mode=mode, value_node=owned[0].node if owned else None)


def _only_names(claim: Claim, clause: Clause) -> bool:
    """ "My aunt Bea bakes bread" says more than her name."""
    mentions = [s.text for s in clause.spans if s.relation in ("named", "of", "none")]
    is_aside = (
        any(span.relation == "named" for span in clause.spans) and claim.fact.relation == "name"
    )
    rest = (
        set(content_words(clause.text))
        - set(content_words(" ".join(mentions)))
        - {"meet", "call", "name"}
    )
    return is_aside and bool(rest)


def _is_worth_keeping(clause: Clause) -> bool:
    mentions = " ".join(
        s.text
        for s in clause.spans
        if (s.relation in ("named", "of") and is_being(s.text)) or s.relation == "named"
    )
    rest = set(content_words(clause.text)) - set(content_words(mentions))
    return bool(
        rest - listed("vague") - listed("feeling") - listed("passing") - {"meet", "call", "name"}
    )


def _standing_alone(clause: Clause, subject: Entity | None) -> str:
    """The clause with its subject spelled out, to be quoted out of its context."""
    text = clause.text
    first = clause.spans[0] if clause.spans else None
    if subject is None:
        return sentence(text)
    if first and is_pronoun(first.text) and first.relation == "none":
        word = fold(first.text)
        label = subject.name or subject.label
        if word in ("her", "his", "their", "its") and any(
            s.subject is first and s.relation in ("of", "name") for s in clause.spans
        ):
            label = (
                subject.label.removesuffix(f" {subject.label.split()[-1]}")
                if any(s.relation == "of" for s in clause.spans)
                else possessive(label)
            )
        elif word in ("shes", "hes", "its", "thats", "theyre"):
            label += " are" if word == "theyre" else " is"
        return sentence(text[: first.start] + label + text[first.start + len(first.text) :])
    opening = (words(text) or [""])[0]
    has_subject = any(s.relation in ("none", "of") and not s.start for s in clause.spans)
    if (
        not has_subject
        and lexicon().base(opening) in lexicon().verbs
        and not has_word(text, "speaker")
    ):
        verb = fill(" be~", subject.label, plural=subject.plural) if opening.endswith("ing") else ""
        return sentence(f"{subject.label}{verb} {text[:1].lower()}{text[1:]}")
    return sentence(text)
