"""Finding what a message wrongly takes for granted about a starter.

A small model goes along with it, even when it is shown the true fact and told to correct mistakes.
"""

from collections.abc import Iterator

from desktop_chat.chat.turn.moment import Moment
from desktop_chat.core.facts import PERSONA, USER
from desktop_chat.knowledge.answers import Finding, look_up
from desktop_chat.knowledge.english import (
    fold,
    has_word,
    head_noun,
    is_a,
    is_plural,
    lexicon,
    listed,
    swap_persons,
    with_article,
    words,
)
from desktop_chat.knowledge.graph import (
    belongings,
    is_occupation,
    is_pet,
    relation_for_noun,
)
from desktop_chat.knowledge.reader import Clause, Query, Referents, Span, find_queries, read

_KIN = ("sibling", "child", "partner")
_PLACES = ("home", "place", "origin", "upbringing")
_WORK = ("job", "work", "employer")


def corrections(now: Moment) -> Iterator[Finding]:
    """The truth, in the first person. Only a starter's life is known well enough to deny things.

    The reader finds more in "I love crowds" than in "you love crowds", so it gets both.
    """
    if now.persona.kind != "starter" or not now.is_english:
        return
    for speaker, text in ((USER, now.text), (PERSONA, swap_persons(now.text))):
        referents = Referents(now.parts.db, now.persona, now.history, speaker=speaker)
        for clause in read(text):
            referents.enter(clause)
            if speaker == PERSONA and not _tells_of_itself(clause):
                continue
            yield from filter(None, (_not_had(referents, span) for span in clause.mentions))
            for query in find_queries(referents, clause):
                finding = _is_premise(now, clause, query) and look_up(now.parts.db, query)
                if finding and finding.verdict == "no":
                    yield finding


def _tells_of_itself(clause: Clause) -> bool:
    return clause.kind == "statement" and has_word(clause.text, "first_person")


def _not_had(referents: Referents, span: Span) -> Finding | None:
    """For "your brother": that there is none, and whom it has of that sort."""
    db, noun = referents.db, head_noun(span.text)
    sort = "pet" if is_pet(noun) else next((kin for kin in _KIN if is_a(noun, kin)), None)
    if not (sort and span.relation == "of" and span.subject) or relation_for_noun(span.text):
        return None
    owner = next(iter(referents.owners(span)), None)
    if not owner or owner.node != PERSONA or belongings(db, owner, noun):
        return None
    if any(is_a(noun, node.noun) for node in belongings(db, owner, sort)):
        return None  # Its cat may be called a kitten.
    said = fold(span.text).split()[-1]
    denial = f"I don't have {f'any {said}' if is_plural(said) else with_article(noun)}"
    instead = look_up(db, Query(owner, "has", asking=sort))
    return Finding(f"{denial}, but {instead.text}", instead.facts) if instead else Finding(denial)


def _is_premise(now: Moment, clause: Clause, query: Query) -> bool:
    """The reader may take anything for a home or a job, and guesses whose if nobody is named."""
    value = fold(query.value).removeprefix("in ")
    if query.entity.persona_id != now.persona.id or not value:
        return False
    verb, subject, *_ = [*words(clause.text), "", ""]
    if has_word(verb, "auxiliary") and subject in listed("returning"):
        return False  # "Are you a good cook?" takes nothing for granted.
    is_whose_unsaid = query.entity.is_root and not has_word(
        clause.text, "first_person", "second_person"
    )
    if is_whose_unsaid and any(value in fold(message.text) for message in now.history):
        return False
    if query.relation in _PLACES:
        return value in lexicon().proper or query.value.istitle()
    if query.relation in _WORK:
        return is_occupation(value) or not is_whose_unsaid
    return not is_whose_unsaid
