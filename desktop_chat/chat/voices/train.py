"""Training a persona's next version from its stored history, and putting it into use."""

import math
import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import torch
from sqlite_utils import Database

from desktop_chat.chat.discretion import training_data
from desktop_chat.chat.imitation import foreign_history, habits_of
from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.personas import current, use_version
from desktop_chat.chat.voices.progress import Reporter
from desktop_chat.chat.voices.records import Comparison, VoiceRequest
from desktop_chat.chat.writing import Writer, choose
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.core.settings import load_settings
from desktop_chat.core.text import is_latin
from desktop_chat.learning import versions
from desktop_chat.learning.fine_tuning import Step, fine_tune
from desktop_chat.learning.sessions import Session
from desktop_chat.learning.versions import OWN_VOICE, START_VOICE
from desktop_chat.learning.voice_data import perplexity_per_character
from desktop_chat.models.devices import train_where_possible
from desktop_chat.models.reply import Decoder, Generator

COMPARISONS = 5


class Measured(NamedTuple):
    perplexity_before: float | None = None
    perplexity_after: float | None = None
    comparisons: tuple[Comparison, ...] = ()


def train_version(
    db: Database,
    persona: Persona,
    history: Sequence[SavedMessage],
    request: VoiceRequest,
    report: Reporter,
) -> Measured:
    """Every version starts from the shipped weights, so it owes nothing to erased messages."""
    train = partial(_train_on, db, persona, history, request, report)
    return train_where_possible(load_settings().device, train, report.notes.append)


def _train_on(
    db: Database,
    persona: Persona,
    history: Sequence[SavedMessage],
    request: VoiceRequest,
    report: Reporter,
    device: torch.device,
) -> Measured:
    report("training", 0)
    sessions, held_out = training_data(db, persona, history, with_chats=request.include_chats)
    unfinished = versions.make_folder(versions.unfinished_folder(persona.id))
    if not sessions or not held_out:
        shutil.rmtree(unfinished)
        report.notes.append("Too few of the messages can be learned from, so nothing was trained.")
        return Measured()
    generator = Generator.load(paths.resource("reply_model"), device)
    prompts = _prompts(held_out)
    before = perplexity_per_character(generator, START_VOICE, held_out)
    replies_before = _replies(generator, START_VOICE, persona, prompts)

    def show(step: Step) -> None:
        losses = {"loss": step.loss, "held_out_loss": step.held_out_loss}
        report(
            "training",
            step.fraction,
            seconds_left=step.seconds_left + 2,
            step=step.number,
            **losses,
        )

    seconds = request.max_seconds or math.inf
    try:
        fine_tune(
            generator, sessions, held_out, max_seconds=seconds, checkpoints=unfinished, report=show
        )
    finally:
        _still_there(db, persona)
    report("comparing", 0)
    after = perplexity_per_character(generator, OWN_VOICE, held_out)
    if not after < before:
        shutil.rmtree(unfinished)
        report.notes.append("Training found no better likeness, so the voice is as it was.")
        return Measured(before, before)
    replies_after = _replies(generator, OWN_VOICE, persona, prompts, _word_check(db, persona))
    previous = _still_there(db, persona).version if request.keep_previous else None
    generator.save(unfinished / "next")
    version = versions.add_version(persona.id, unfinished / "next")
    use_version(db, persona, version)
    versions.keep_only(persona.id, {version, previous})
    return Measured(before, after, tuple(map(Comparison, prompts, replies_before, replies_after)))


def _still_there(db: Database, persona: Persona) -> Persona:
    """The persona as it is now. If it was deleted meanwhile, so is whatever training wrote."""
    try:
        return current(db, persona)
    except UserError:
        shutil.rmtree(paths.persona_folder(persona.id), ignore_errors=True)
        raise


def _prompts(held_out: Sequence[Session]) -> list[str]:
    """Everyday messages or, if the history is in another script, some from its held-out part."""
    real = [turn.text for session in held_out for turn in session if not turn.own]
    if is_latin(" ".join(real)):
        return imitation.phrases()["comparison"]["prompts"][:COMPARISONS]
    fit = [text for text in real if 10 < len(text) < 80 and imitation.may_say(text)]
    return sorted(dict.fromkeys(fit), key=lambda text: not text.endswith("?"))[:COMPARISONS]


def _word_check(db: Database, persona: Persona) -> Callable[[str], bool]:
    is_english = habits_of(db, persona).is_english
    return bool if is_english else foreign_history(db, persona.id).has_every_word


def _replies(
    generator: Generator,
    voice: str,
    persona: Persona,
    prompts: Sequence[str],
    allows: Callable[[str], bool] = bool,
) -> list[str]:
    writer = Writer(Decoder(generator.saved()), voice)
    blank = SavedMessage(0, 0, "user", "", "", None)
    chosen = (
        choose(
            writer,
            persona,
            [replace(blank, text=prompt)],
            facts=(),
            allows=allows,
            is_english=is_latin(prompt),
            own_words_only=True,
            rng=random.Random(0),
        )
        for prompt in prompts
    )
    return [proposal.text if proposal else "…" for proposal in chosen]
