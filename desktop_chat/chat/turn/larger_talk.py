"""Having the larger model write a few drafts, and keeping those that may be said, best first."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from desktop_chat.chat.built_in import style_of
from desktop_chat.chat.imitation import in_manner
from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.larger import (
    VOICE_WEIGHT,
    Briefing,
    for_talk,
    invents_biography,
    larger_model,
    ranked,
)
from desktop_chat.chat.turn.free_talk import may_go_out
from desktop_chat.chat.turn.moment import Moment
from desktop_chat.chat.writing import Repetition, in_voice, may_say
from desktop_chat.core.text import sentences
from desktop_chat.models.danger import assess
from desktop_chat.models.larger import MAX_DRAFTS, Draft, Request, Said

TALK_TOKENS, _LONGER_TOKENS = 32, 64
_CAREFUL_MESSAGES = 9
_FEWEST_WORDS = 3
_MARKUP = re.compile(r"[\[\]{}<|]")
"""Of a blank such as [Your Name], of a mask, or of a template's frame."""
_LIST_OPENING = re.compile(r".*:|\d+\.")
_CLOSED = re.compile(r"[.!?…][\"”*)]?$")


def model_for(now: Moment) -> Path | None:
    """Around a danger the built-in writer answers, since far more is known of what it can say."""
    file = now.parts.settings.larger_model_file
    is_careful = any(each.mark == "danger" for each in now.conversation[-_CAREFUL_MESSAGES:])
    return None if not file or larger_model.has_failed(file) or is_careful else file


def best_drafts(now: Moment, briefing: Briefing, *, about_the_world: bool = False) -> Iterator[str]:
    messages = for_talk(briefing)
    is_longer = about_the_world or now.persona.kind == "custom"
    drafts = drafts_of(now, messages, _LONGER_TOKENS if is_longer else TALK_TOKENS)
    return best_of(now, () if about_the_world else messages, drafts)


def best_of(
    now: Moment,
    messages: Sequence[Said],
    drafts: Sequence[Draft],
    voice_weight: float = VOICE_WEIGHT,
) -> Iterator[str]:
    """Each is checked only when it is asked for. Its biography is held to any `messages`."""
    given = " ".join(said.text for said in messages)
    said = [message.text for message in now.said if message.role == "persona"]
    is_fresh = Repetition(said, now.text).is_fresh
    styled = [draft._replace(text=in_its_manner(now, draft.text)) for draft in drafts]
    # Names are told by their capitals, which a manner may take away.
    as_written = {one.text: draft.text for one, draft in zip(styled, drafts, strict=True)}
    best_first = [as_written[text] for text in ranked(now.persona, now.turns, styled, voice_weight)]
    for offer in dict.fromkeys(
        [*best_first, *_openings(best_first), *_closing_questions(best_first)]
    ):
        if given and invents_biography(now.persona, offer, given):
            continue
        if is_fresh(text := in_its_manner(now, offer)) and passes(now, text):
            yield text


def _openings(texts: Sequence[str]) -> Iterator[str]:
    """For when no whole draft passes. A draft begins by reacting, and mostly errs later on."""
    for text in texts:
        parts = sentences(text)
        for count in range(len(parts) - 1, 0, -1):
            opening = " ".join(parts[:count])
            is_cut = _LIST_OPENING.fullmatch(parts[count - 1])
            if len(opening.split()) >= _FEWEST_WORDS and not is_cut:
                yield opening


def _closing_questions(texts: Sequence[str]) -> Iterator[str]:
    """For when the reaction is at fault, as in "That's great. Is he taking it easy?"."""
    for text in texts:
        if text.endswith("?") and len((last := sentences(text)[-1]).split()) >= _FEWEST_WORDS:
            yield last


def drafts_of(
    now: Moment, messages: Sequence[Said], max_tokens: int, count: int = MAX_DRAFTS
) -> list[Draft]:
    if not (file := model_for(now)):
        return []
    temperature = 0.1 + 0.6 * now.parts.settings.adventurousness
    request = Request(tuple(messages), count, max_tokens, temperature, now.rng.getrandbits(31))
    return [
        draft._replace(text=text)
        for draft in larger_model.write(file, request)
        if (text := tidy(draft, now.persona.name))
    ]


def tidy(draft: Draft, name: str) -> str:
    """Without an opening note or label, quotation marks around it, or a cut-off sentence."""
    text = re.sub(rf"^(\([^)]*\)?\s*)?({re.escape(name)}[:,]\s*)?", "", draft.text.strip())
    if text.startswith('"') and (text.count('"') == 1 or text.find('"', 1) == len(text) - 1):
        text = text.replace('"', "")
    kept = sentences(text)
    if kept and not draft.is_whole and not _CLOSED.search(kept[-1]):
        kept.pop()
    while kept and _LIST_OPENING.fullmatch(kept[-1]) and not draft.is_whole:
        kept.pop()
    return " ".join(kept)


def in_its_manner(now: Moment, text: str) -> str:
    return in_voice(in_manner(now.persona, text), style_of(now.persona.voice))


def passes(now: Moment, text: str) -> bool:
    """The checks on every writer, and those for what only a language model could come out with."""
    return (
        may_say(now.persona, text)
        and imitation.may_say(text)
        and not _MARKUP.search(text)
        and not assess([], text).alarms
        and may_go_out(now, text, reads_moods=True)
    )
