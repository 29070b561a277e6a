"""What we talked about, and when we last did."""

import textwrap
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from desktop_chat.core.erasure import GAP
from desktop_chat.core.events import KIND, When
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.knowledge.agenda import wording
from desktop_chat.knowledge.agenda.dates import on_day
from desktop_chat.knowledge.agenda.scene import Scene
from desktop_chat.knowledge.english import capitalised, content_words, listing
from desktop_chat.knowledge.erasure import FORGETTING
from desktop_chat.store import events as store

PAUSE = timedelta(hours=1)
"""A longer silence ends a sitting."""
_MOST_READ, _MOST_QUOTED, _QUOTE_CHARACTERS = 400, 3, 140
_FEWEST_CONTENT_WORDS = 2


def what_we_said(scene: Scene) -> Proposal | None:
    days = scene.days(past=True)
    if scene.reading.when and not days:
        return None
    talk = _talk(scene, days)
    sittings = [talk] if days else _before_this_one(scene, talk) or [talk]
    for sitting in reversed(sittings):
        if quoted := _topics(scene, sitting):
            when = _spoken(scene, days or _day_of(quoted[-1]))
            quotes = [textwrap.shorten(m.text, _QUOTE_CHARACTERS, placeholder="…") for m in quoted]
            text = f"{capitalised(when)} you said {listing([f'“{one}”' for one in quotes])}"
            text += "" if quotes[-1][-1] in ".!?…" else "."
            return Proposal(text, Why("memory", tuple(m.text for m in quoted), kind=KIND))
    if not any(message.role == "user" for message in talk):
        when = _spoken(scene, days) if days else "before this one"
        return _say(f"I can't find a chat of ours {when}.")
    return _say("We did talk, but there's nothing from it for me to bring up.")


def when_we_spoke(scene: Scene) -> Proposal:
    sittings = _before_this_one(scene, _talk(scene, None))
    if not sittings:
        return _say("I can't find a chat of ours before this one.")
    day = _day_of(sittings[-1][-1])
    is_far = (scene.today - day.first).days > 1
    ago = f", {wording.distance(day.first, scene.today)}" if is_far else ""
    return _say(f"We last spoke {_spoken(scene, day)}{ago}.")


def _talk(scene: Scene, days: When | None) -> list[SavedMessage]:
    return store.latest_talk(
        scene.db, scene.persona_id, _MOST_READ, before_id=scene.message.id, days=days
    )


def _before_this_one(scene: Scene, talk: Sequence[SavedMessage]) -> list[list[SavedMessage]]:
    """The earlier sittings in which the user said anything, oldest first."""
    sittings = [[*talk, scene.message][:1]]
    for before, message in pairwise([*talk, scene.message]):
        is_later = before.time and message.time and message.time - before.time > PAUSE
        if is_later or before.conversation_id != message.conversation_id:
            sittings.append([])
        sittings[-1].append(message)
    return [one for one in sittings[:-1] if any(message.role == "user" for message in one)]


def _topics(scene: Scene, sitting: Sequence[SavedMessage]) -> list[SavedMessage]:
    """The user's fullest messages, in order, and questions only if there is nothing else."""
    kinds = [reply.why.kind if reply.why else "" for reply in sitting[1:]]
    own = [
        message
        for message, kind in zip(sitting, [*kinds, ""], strict=False)
        if message.role == "user" and not message.mark and GAP not in message.text
        if kind not in FORGETTING and (kind != KIND or store.versions_from(scene.db, message.id))
        if len(content_words(message.text)) >= _FEWEST_CONTENT_WORDS
    ]
    own = [message for message in own if not message.text.endswith("?")] or own
    fullest = sorted(own, key=lambda message: -len(set(content_words(message.text))))
    return sorted(fullest[:_MOST_QUOTED], key=lambda message: message.id)


def _day_of(message: SavedMessage) -> When:
    assert message.time, "only imported messages have none"
    return on_day(message.time.date())


def _spoken(scene: Scene, days: When) -> str:
    said = wording.spoken(When(days.first, days.last), scene.today)
    return "earlier today" if said == "today" else said


def _say(text: str) -> Proposal:
    return Proposal(text, Why("memory", kind=KIND))
