"""A request, in chat, to forget something: asking which, erasing, and offering the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from desktop_chat.core.erasure import Erasure
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.erasure import answers, wording
from desktop_chat.knowledge.erasure.by_words import texts_with_words, whole
from desktop_chat.knowledge.erasure.erase import erase, erase_mentions, erase_texts
from desktop_chat.knowledge.erasure.mistakes import drop_wrong
from desktop_chat.knowledge.erasure.targets import Targets, find_targets
from desktop_chat.knowledge.erasure.wording import MOST_SHOWN, counted, recited, say, script
from desktop_chat.knowledge.reader import Referents, just_told
from desktop_chat.store import facts_erasure as tables

_UNCHANGED = Why("memory", kind="forgetting")


@dataclass(frozen=True, slots=True)
class _Offer:
    question: str
    options: Sequence[str]
    erase: Callable[[list[int], list[int]], Erasure]
    """Takes the places of the chosen options, and the ids of the messages that asked."""
    yes_is_all: bool = True


def forget_request(referents: Referents, message: SavedMessage) -> Proposal | None:
    for answer in (_choice_made, _rest_decided, _disputed):
        if referents.history and (proposal := answer(referents, message)):
            return proposal
    targets = find_targets(referents, message.text)
    if targets is None:
        return None
    if targets.is_sure and len(targets.choices) == 1:
        return _done(erase(referents.db, targets.choices[0], [message.id]))
    if offer := _offer(referents, targets, message):
        return Proposal(offer.question, _UNCHANGED, script()["saved"]["which"])
    return Proposal(say("not_found"), _UNCHANGED)


def _offer(referents: Referents, targets: Targets, request: SavedMessage) -> _Offer | None:
    if targets.is_everything:
        return _offer_everything(referents, targets, request)
    if not targets.choices:
        return _offer_texts(referents, targets.topic, request)
    choices = targets.choices[:MOST_SHOWN]
    question = (
        say("confirm", facts=recited(choices[0]))
        if len(choices) == 1
        else wording.question("which", [recited(choice[:2]) for choice in choices])
    )
    return _Offer(
        question,
        [" ".join(fact.text for fact in choice) for choice in choices],
        lambda picked, ids: erase(referents.db, [f for at in picked for f in choices[at]], ids),
        yes_is_all=False,
    )


def _offer_texts(referents: Referents, topic: str, request: SavedMessage) -> _Offer | None:
    """Offer the texts with the topic's words or, for "forget that", the user's last message."""
    db = referents.db
    if topic:
        texts = texts_with_words(db, topic, all_words=False, before_id=request.id)
    else:
        texts = [whole(one) for one in referents.history[-2:] if one.role == "user"]
    if not texts:
        return None
    options = wording.quoted(texts)
    return _Offer(
        wording.question("texts", options, count="this" if len(texts) == 1 else "these"),
        options,
        lambda picked, ids: erase_texts(db, [texts[at] for at in picked], topic, ids),
    )


def _offer_everything(
    referents: Referents, targets: Targets, request: SavedMessage
) -> _Offer | None:
    """Messages are memory too, so forgetting everything must offer to take them."""
    db, facts = referents.db, [fact for choice in targets.choices for fact in choice]
    messages = tables.chat_message_ids(db, request.id)
    options = {}
    if facts:
        options["facts"] = say("everything_facts", facts=recited(facts))
    if messages:
        count = counted(len(messages), "message")
        options["messages, conversations, chats"] = say("everything_messages", count=count)

    def erase_chosen(picked: list[int], ids: list[int]) -> Erasure:
        doomed = messages if len(options) - 1 in picked else []
        return erase(db, facts if 0 in picked else [], ids, whole_messages=doomed)

    question = wording.question("everything", list(options.values()))
    return _Offer(question, list(options), erase_chosen) if options else None


def _choice_made(referents: Referents, message: SavedMessage) -> Proposal | None:
    history = referents.history
    if len(history) < 2 or history[-1].text != script()["saved"]["which"]:
        return None
    # The options were shown but not saved, so they are found again from the request.
    request, then = history[-2], referents.as_of(len(history) - 2)
    targets = find_targets(then, request.text)
    offer = targets and _offer(then, targets, request)
    if not offer:
        return None
    picked = answers.chosen(offer.options, message.text, yes_is_all=offer.yes_is_all)
    if picked is None:
        return None
    if not picked:
        return Proposal(say("kept"), _UNCHANGED)
    return _done(offer.erase(picked, [request.id, message.id]))


def _rest_decided(referents: Referents, message: SavedMessage) -> Proposal | None:
    asked = referents.history[-1]
    if asked.text != script()["saved"]["further"]:
        return None
    offer = tables.last_offer(referents.db, asked.id)
    picked = answers.chosen(
        [one.text if one else "" for one in offer], message.text, yes_is_all=True
    )
    if picked is None or not offer:
        return None
    if not picked:
        return Proposal(say("kept_rest"), _UNCHANGED)
    return _done(erase_mentions(referents.db, [one for at in picked if (one := offer[at])]))


def _disputed(referents: Referents, message: SavedMessage) -> Proposal | None:
    """Drop the facts that the last reply said back, if the user says "that's wrong"."""
    why = referents.history[-1].why
    if not why or why.source != "memory" or not answers.disputes(message.text):
        return None
    facts = [fact for fact in dict.fromkeys(just_told(referents)) if not fact.pinned]
    if len({fact.message_id for fact in facts}) != 1:
        return None
    drop_wrong(referents.db, facts)
    why = Why("memory", kind="erasure")
    return Proposal(say("wrong", facts=recited(facts)), why, script()["saved"]["wrong"])


def _done(erasure: Erasure) -> Proposal:
    saved = script()["saved"]["further" if erasure.further else "erased"]
    return Proposal(wording.report(erasure), Why("memory", kind="erasure"), saved, erasure=erasure)
