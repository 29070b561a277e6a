"""Holding a candidate reply against what is known."""

from desktop_chat.core.facts import PERSONA, Fact
from desktop_chat.knowledge.answers.from_triples import look_up
from desktop_chat.knowledge.english import (
    WORD,
    content_words,
    gist,
    has_word,
    looks_like_name,
)
from desktop_chat.knowledge.graph import (
    DESCRIBING,
    entity_at,
    facts_of,
    is_household,
    means_the_same,
)
from desktop_chat.knowledge.reader import (
    SURE,
    Claim,
    Query,
    Referents,
    find_claims,
    find_queries,
    read,
)
from desktop_chat.knowledge.updates import conflicts, repeats
from desktop_chat.store import facts as store

_LIKE_FACTS = 8


def is_consistent(referents: Referents, candidate: str) -> bool:
    """`referents` has the persona as its speaker. Even a doubtful claim counts against a reply."""
    if not has_word(candidate, "first_person", "second_person"):
        return True
    for clause in read(candidate):
        claims = find_claims(referents, [clause], doubtful_too=True)
        if not all(_may_claim(referents, claim) for claim in claims):
            return False
        for query in find_queries(referents, clause) if clause.kind == "question" else []:
            about_user = query.entity.persona_id is None and query.relation != "about"
            if about_user and look_up(referents.db, query):
                return False
    return True


def _may_claim(referents: Referents, claim: Claim) -> bool:
    db, fact = referents.db, claim.fact
    if any(old.current != claim.past for old in repeats(db, fact)):
        return True
    if fact.relation is None or (fact.relation in ("does", "did") and not conflicts(db, claim)):
        return fact.persona_id is None or _is_its_own_story(referents, fact)
    if fact.relation == "name" and fact.node == PERSONA:
        return means_the_same(fact.value or "", referents.persona.name)
    mode = "past" if claim.past else "yes" if fact.positive else "no"
    query = Query(entity_at(db, fact.persona_id, fact.node), fact.relation, fact.value or "", mode)
    finding = look_up(db, query) if fact.value else None
    if finding and finding.verdict == "yes":
        return True
    if conflicts(db, claim) or (finding and finding.verdict == "no"):
        return False
    if fact.relation in DESCRIBING and claim.confidence < SURE:
        return True
    if fact.persona_id is None:
        # It may wish the user's dog well, but not tell them where they live.
        return claim.implied or fact.relation == "likes"
    if referents.persona.kind == "learned" or _is_the_users(referents, fact):
        return False
    # Once it has a family or a pet, sampled replies do not keep adding to them.
    gains = fact.relation == "has" and fact.positive and is_household(fact.value or "")
    had = facts_of(db, referents.me, "has") if gains else []
    return not any(is_household(old.value or "") for old in had)


def _is_the_users(referents: Referents, fact: Fact) -> bool:
    db, value = referents.db, fact.value or ""
    theirs = store.facts_with_value(db, None, fact.relation, gist(value))
    near = store.facts_with_words(db, None, content_words(value), _LIKE_FACTS)
    theirs += [old for old in near if old.relation == fact.relation]
    return any(means_the_same(old.value or "", value) for old in theirs)


def _is_its_own_story(referents: Referents, fact: Fact) -> bool:
    """It is not the user's story, and a learned persona's names only places and people it knows."""
    db, told = referents.db, set(content_words(fact.text))
    if referents.persona.kind == "learned":
        names = [w for w in WORD.findall(fact.text)[1:] if w[0].isupper() and looks_like_name(w)]
        if not all(store.facts_with_words(db, fact.persona_id, [name], 1) for name in names):
            return False
    near = store.facts_with_words(db, None, told, _LIKE_FACTS) if len(told) > 1 else []
    return not any(told <= set(content_words(old.said)) for old in near)
