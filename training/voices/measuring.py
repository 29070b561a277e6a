"""Learning one speaker as the app does, and what the result writes."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

from desktop_chat.chat.app import App
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core import paths
from desktop_chat.learning.fine_tuning import Tuning
from desktop_chat.learning.loop import Recipe
from desktop_chat.learning.plans import Plan
from desktop_chat.learning.sessions import hold_out
from desktop_chat.learning.versions import OWN_VOICE, START_VOICE, version_folder
from desktop_chat.learning.voice_data import perplexity_per_character
from desktop_chat.models.reply.trainable import Generator
from training.trial import Trial
from training.voices.speakers import PARTNER, Speaker

PLAIN = Plan(Recipe(rate=1e-3, embedding_rate=1e-3, voice_rate=1e-3, rotate=False))
"""Every weight at one rate with AdamW, in the shipped vocabulary; the same batches and stopping."""

Reply = dict[str, str]


def learn(speaker: Speaker, home: Path) -> dict[str, float]:
    """Into the data folder `home`. Returns the perplexities on the later messages."""
    shutil.rmtree(home, ignore_errors=True)
    later = speaker.sessions(speaker.later)
    with mock.patch.dict(os.environ, DESKTOP_CHAT_HOME=str(home)):
        export = speaker.write_export(home.with_suffix(".txt"))
        done = learn_voice(VoiceRequest((export,), (speaker.name,), (PARTNER,)), lambda _: None)
        learned = Generator.load(version_folder(done.persona_id, 1))
    base = Generator.load(paths.resource("reply_model"))
    return {
        "base": perplexity_per_character(base, START_VOICE, later),
        "learned": perplexity_per_character(learned, OWN_VOICE, later),
    }


def plain_perplexity(speaker: Speaker) -> float:
    generator = Generator.load(paths.resource("reply_model"))
    Tuning(generator, *hold_out(speaker.sessions(speaker.history)), PLAIN).run()
    return perplexity_per_character(generator, OWN_VOICE, speaker.sessions(speaker.later))


def ask(speaker: Speaker, home: Path, conversations: Sequence[Sequence[str]]) -> list[Reply]:
    """The reply to the last turn of each, in a copy of the data folder."""
    replies = []
    with (
        tempfile.TemporaryDirectory() as copy,
        mock.patch.dict(os.environ, DESKTOP_CHAT_HOME=copy),
        App() as app,
    ):
        shutil.copytree(home, copy, dirs_exist_ok=True)
        chat = Trial(app, speaker.name)
        for seed, (*earlier, message) in enumerate(conversations):
            chat.start_again(earlier)
            reply = chat.say(message, seed)
            replies.append({"text": reply.text, "source": reply.why.source if reply.why else ""})
    return replies
