"""A request, in chat, to forget something: asking which, erasing, and saying what went."""

import random

from desktop_chat.core.facts import Erasure
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.english.lexicon import ontology_file
from desktop_chat.knowledge.english.sentences import capitalised, listing, phrase, swap_persons
from desktop_chat.knowledge.english.words import (
    content_words,
    first_word,
    has_word,
    listed,
    number_in,
    words,
)
from desktop_chat.knowledge.erasure.erase import erase
from desktop_chat.knowledge.erasure.targets import Choice, Targets, find_targets
from desktop_chat.knowledge.reader.referents import Referents

Outcome = tuple[Proposal, Erasure | None]

_MOST_SHOWN = 8
_LONGEST_CHOICE = 8


def forget_request(referents: Referents, message: SavedMessage) -> Outcome | None:
    rng = random.Random(message.id)
    if answered := _choice_made(referents, message, rng):
        return answered
    targets = find_targets(referents, message.text)
    if targets is None:
        return None
    if not targets.choices:
        return Proposal(phrase("nothing_to_forget", rng), Why("memory")), None
    if targets.is_sure and len(targets.choices) == 1:
        return _erased(referents, targets.choices[0], [message.id], rng)
    return _question(targets), None


def _question(targets: Targets) -> Proposal:
    wording, choices = ontology_file("phrases"), targets.choices[:_MOST_SHOWN]
    if len(choices) == 1:
        text = wording["confirm"].format(facts=_shown(choices[0]))
    else:
        numbered = [f"({at}) {_shown(choice[:2])}" for at, choice in enumerate(choices, 1)]
        text = wording["which"].format(facts=" ".join(numbered))
    return Proposal(text, Why("memory"), wording["which_saved"])


def _choice_made(referents: Referents, message: SavedMessage, rng: random.Random) -> Outcome | None:
    history, text = referents.history, message.text
    if len(history) < 2 or history[-1].text != ontology_file("phrases")["which_saved"]:
        return None
    if len(words(text)) > _LONGEST_CHOICE or "?" in text or first_word(text) in listed("asking"):
        return None  # "What's my address?" names a choice, but chooses nothing.
    if has_word(text, "no", "negation"):
        return Proposal(phrase("kept", rng), Why("memory")), None
    # The options were shown but not saved, so they are found again from the request.
    targets = find_targets(referents.as_of(len(history) - 2), history[-2].text)
    chosen = _chosen(targets.choices[:_MOST_SHOWN], text) if targets else []
    facts = [fact for choice in chosen for fact in choice]
    return _erased(referents, facts, [history[-2].id, message.id], rng) if facts else None


def _chosen(choices: list[Choice], text: str) -> list[Choice]:
    """By "all", "yes", a number, "the second", or words that only one choice has."""
    found = words(text)
    ordinals = ontology_file("words")["ordinal"].split()
    wanted = set(content_words(text)) - listed("forgetting") - {"one", "number", "everything"}
    if not wanted - listed("yes") and (
        has_word(text, "every") or (len(choices) == 1 and has_word(text, "yes"))
    ):
        return choices
    if len(choices) == 1 and not has_word(text, "yes", "erasing"):
        return []
    places = [ordinals.index(word) + 1 for word in found if word in ordinals]
    places += [len(choices)] * ("last" in found)
    if not places and all(number_in(word) for word in wanted) and not {"that", "this"} & set(found):
        places = [number for word in wanted or found if (number := number_in(word))]
    if numbered := [choices[place - 1] for place in places if 0 < place <= len(choices)]:
        return numbered
    told = [set(content_words(" ".join(fact.text for fact in choice))) for choice in choices]
    named = [choice for choice, own in zip(choices, told, strict=True) if wanted and wanted <= own]
    return named if len(named) == 1 else []


def _erased(
    referents: Referents, facts: Choice, requests: list[int], rng: random.Random
) -> Outcome:
    erasure, wording = erase(referents.db, facts, requests), ontology_file("phrases")
    offer = wording["retrain"].format(names=listing(list(erasure.retrain))) * bool(erasure.retrain)
    text = phrase("erased", rng, facts=_shown(list(erasure.facts))) + offer
    return Proposal(text, Why("memory"), wording["erased_saved"] + offer), erasure


def _shown(facts: Choice) -> str:
    texts = [swap_persons(f.text) if f.persona_id is None else f.text for f in facts[:_MOST_SHOWN]]
    more = f" And {len(facts) - _MOST_SHOWN} more." if len(facts) > _MOST_SHOWN else ""
    return " ".join(map(capitalised, texts)) + more
