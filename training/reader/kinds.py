"""Messages labelled with whom they ask: memory, the persona, the world at large, or nobody.

The corpora's labels are rough, so the written ones in kinds.txt are repeated many times.
"""

import json
import lzma
import random
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from desktop_chat.knowledge.recall.question import stems
from training.corpora.general import empathetic_dialogues
from training.data import data_path
from training.reader.fit import Example
from training.reader.sources import everyday_chats, story_turns, summarised_turns
from training.reader.wording import fillers, typed, wordings, written_lines

T = TypeVar("T")

_COPIES = 7
_RECALLING = re.compile(r"rememb|remind|recall|forg[eo]t", re.IGNORECASE)
_OF_THE_PERSONA = re.compile(
    r"(what|which|where|who|how (old|many))\b.*\b"
    r"(your|(do|are) you (like|live|work|have|from|do for))"
    r"|(do|are) you (like|enjoy|have (a|any)|live|play|speak|own|married|into|a fan)\b",
    re.IGNORECASE,
)
_OF_MORE = re.compile(r"\b(i|me|my|we|it|that|think|would|should|day|today|plans?|advice)\b", re.I)
_OF_A_FACT = re.compile(r"\b(name|old|live|remember|my|your)\b", re.IGNORECASE)
_CLINC = {
    "memory": "user_name payday bill_due meeting_schedule last_maintenance expiration_date",
    "persona": "what_is_your_name how_old_are_you where_are_you_from do_you_have_pets "
    "what_are_your_hobbies",
    "world": "definition calculator measurement_conversion timezone exchange_rate calories "
    "nutrition_info weather next_holiday spelling plug_type time",
    "talk": "oil_change_how improve_credit_score meal_suggestion travel_suggestion jump_start "
    "restaurant_suggestion reminder_update translate tell_joke repeat greeting thank_you "
    "meaning_of_life are_you_a_bot what_can_i_ask_you ingredient_substitution change_user_name",
}


def kind_examples(
    known: Sequence[tuple[str, str]], rng: random.Random, each: int
) -> Iterator[Example]:
    """`known` has more messages, each with its kind. A corpus gives about `each`."""
    chat = [text for turns in everyday_chats() for text in turns[::2]]
    for file in sorted(data_path("more", "written").glob("*.txt")):
        blocks = file.read_text("utf-8").strip().split("\n\n")
        chat += [text for block in blocks for text in block.splitlines()[::2]]
    chat += [turn.before for turn in summarised_turns() if len(turn.before) < 70]
    chat = sorted({text for text in chat if text and not _RECALLING.search(text)})
    asking = [text for text in chat if re.search(r"\?|^(wh|how|do|is|can|should|am)", text, re.I)]
    remarks = sorted({text for text in chat if len(text) < 60} - set(asking))
    stories = [turn.text for turn in story_turns() if "?" not in turn.text]

    labelled = [*written_kinds("kinds.txt", rng), *_some([*_clinc(rng)], each, rng), *known]
    labelled += [(text, _rough_kind(text)) for text in _some(asking, 2 * each, rng)]
    labelled += [
        (text, "talk") for text in rng.sample(remarks, each) + rng.sample(stories, each // 2)
    ]
    labelled += [(text, "talk") for text in _some(_follow_ups(), each, rng)]
    for text, kind in labelled:
        # It is the end of a message that wants a reply.
        opening = f"{rng.choice(remarks).rstrip('.')}. " if rng.random() < 0.15 else ""
        closing = (
            f" {rng.choice(wordings()['closing'])}" if "?" in text and rng.random() < 0.08 else ""
        )
        yield Example(opening + text + closing, "", kind=kind)


def _some(found: Sequence[T], most: int, rng: random.Random) -> list[T]:
    return rng.sample(found, min(len(found), most))


def _follow_ups() -> list[str]:
    """What listeners ask about the story just told, which names nothing to look for."""
    turns = (text for chat in empathetic_dialogues() for text in chat.turns[1:])
    asking = {text for text in turns if text.endswith("?") and len(text) < 70}
    return sorted(
        text
        for text in asking
        if len(stems(re.split(r"[.!,]", text)[-1])) < 2 and not _OF_A_FACT.search(text)
    )


def _rough_kind(text: str) -> str:
    last = re.split(r"(?<=[.!?,]) ", text)[-1]
    return "persona" if _OF_THE_PERSONA.search(last) and not _OF_MORE.search(last) else "talk"


def written_kinds(name: str, rng: random.Random) -> Iterator[tuple[str, str]]:
    slots = {word: choices for choices in fillers().values() for word in choices}
    kind = ""
    for line in written_lines(name):
        if line.startswith("@"):
            kind = line[1:]
            continue
        for _ in range(_COPIES):
            text = re.sub(r"\w+", lambda word: rng.choice(slots.get(word[0], [word[0]])), line)
            yield typed(text, rng), kind


def _clinc(rng: random.Random) -> Iterator[tuple[str, str]]:
    kinds = {intent: kind for kind, intents in _CLINC.items() for intent in intents.split()}
    with lzma.open(data_path("clinc150", "data_full.json.xz")) as file:
        for text, intent in json.load(file)["train"]:
            if intent in kinds and not (kinds[intent] == "memory" and " my " not in text):
                yield typed(text + "?" * text.startswith(("wh", "how", "do")), rng), kinds[intent]
