"""Holding a candidate reply against what is known."""

from desktop_chat.core.facts import PERSONA, USER, Fact
from desktop_chat.knowledge.claims import Claim, find_claims
from desktop_chat.knowledge.lookup import Lookup
from desktop_chat.knowledge.ontology import DESCRIBING, means_the_same, relation_named
from desktop_chat.knowledge.queries import Query, find_queries
from desktop_chat.knowledge.reading import read
from desktop_chat.knowledge.referents import Referents
from desktop_chat.knowledge.settling import conflicts, repeats
from desktop_chat.knowledge.words import content_words, gist, has_word, is_a, looks_like_name
from desktop_chat.store import facts as store

_HOUSEHOLD = ("pet", "partner", "child", "sibling")


def is_consistent(referents: Referents, candidate: str) -> bool:
    """`referents` has the persona as its speaker."""
    if not has_word(candidate, "first_person", "second_person"):
        return True
    clauses = read(candidate)
    lookup = Lookup(referents)
    for clause in clauses:
        claims = find_claims(referents, [clause], sure=0.0)
        if not all(_may_claim(referents, lookup, claim) for claim in claims):
            return False
        asked = find_queries(referents, clause) if clause.kind == "question" else []
        if any(
            q.entity.persona_id is None and q.relation != "about" and lookup.find(q) for q in asked
        ):
            return False
    return True


def _may_claim(referents: Referents, lookup: Lookup, claim: Claim) -> bool:
    db, fact = referents.db, claim.fact
    same = [old for old in repeats(db, fact) if old.current or claim.past]
    if [
        old
        for old in conflicts(db, claim)
        if (claim.past and not relation_named(fact.relation or "").single)
        or (
            not claim.past
            and old not in same
            and not means_the_same(old.value or "", fact.value or "")
        )
        or old.positive != fact.positive
    ]:
        return False
    if fact.relation == "name" and fact.node == PERSONA:
        return bool(same) or means_the_same(fact.value or "", referents.persona.name)
    if fact.relation is None:
        return fact.persona_id is None or bool(same) or _is_its_own_story(referents, fact)
    entity = referents.entity_at(fact.persona_id, fact.node)
    query = Query(
        entity,
        fact.relation,
        fact.value or "",
        "past" if claim.past else "yes" if fact.positive else "no",
    )
    found = lookup.find(query) if fact.value else None
    if same or (found and found.verdict == "yes"):
        return True
    if fact.relation in DESCRIBING and not has_word(fact.value or "", "lasting"):
        return True
    if fact.persona_id is None:
        # It may wish the user's dog well, but not tell them where they live.
        return claim.implied or fact.relation == "likes"
    if referents.persona.kind == "learned" or (found and found.verdict == "no"):
        return False
    if (
        fact.relation == "has"
        and fact.positive
        and any(is_a(fact.value or "", kind) for kind in _HOUSEHOLD)
    ):
        had = store.facts_about(db, fact.persona_id, [PERSONA], ["has"])
        if any(is_a(old.value or "", kind) for old in had for kind in _HOUSEHOLD):
            return False
    return not _is_the_users(referents, fact)


def _is_the_users(referents: Referents, fact: Fact) -> bool:
    node = fact.node.replace(PERSONA, USER, 1)
    theirs = store.facts_about(referents.db, None, [node], [fact.relation or ""])
    theirs += store.facts_with_value(referents.db, None, fact.relation, gist(fact.value or ""))
    return any(means_the_same(old.value or "", fact.value or "") for old in theirs)


def _is_its_own_story(referents: Referents, fact: Fact) -> bool:
    db, told = referents.db, set(content_words(fact.text))
    if referents.persona.kind == "learned":
        names = [
            word
            for word in fact.text.rstrip(".!").split()[1:]
            if word[0].isupper() and looks_like_name(word)
        ]
        return all(store.facts_with_words(db, fact.persona_id, [name], 1) for name in names)
    near = store.facts_with_words(db, None, told, 3) if len(told) > 1 else []
    return not any(told <= set(content_words(old.said)) for old in near)
