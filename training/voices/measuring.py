"""Learning one speaker as the app does, and what the result writes."""

import os
import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.chat.turn.companion import Companion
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
from desktop_chat.store.conversations import start_conversation
from desktop_chat.store.database import open_store
from training.voices.speakers import PARTNER, Speaker

PLAIN = Plan(Recipe(rate=1e-3, embedding_rate=1e-3, voice_rate=1e-3, rotate=False))
"""Every weight at one rate with AdamW, in the shipped vocabulary; the same batches and stopping."""


def use_fresh_home(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    os.environ["DESKTOP_CHAT_HOME"] = str(folder)


def measure_speaker(
    speaker: Speaker, folder: Path, prompts: dict[str, list[str]], max_seconds: float
) -> dict[str, Any]:
    use_fresh_home(folder / "home")
    export = speaker.write_export(folder / "export.txt")
    request = VoiceRequest((export,), (speaker.name,), (PARTNER,), max_seconds=max_seconds)
    done = learn_voice(request, lambda progress: None)
    later = speaker.sessions(speaker.later)
    generator = Generator.load(paths.resource("reply_model"))
    perplexity = {"base": perplexity_per_character(generator, START_VOICE, later)}
    parts = hold_out(speaker.sessions(speaker.history))
    Tuning(generator, *parts, PLAIN).run(max_seconds)
    perplexity["plain"] = perplexity_per_character(generator, OWN_VOICE, later)
    learned = Generator.load(version_folder(done.persona_id, 1))
    perplexity["learned"] = perplexity_per_character(learned, OWN_VOICE, later)
    replies = {kind: ask(speaker.name, asked) for kind, asked in prompts.items()}
    return {"messages": done.messages, "perplexity": perplexity, "replies": replies}


def ask(persona_name: str | None, prompts: Sequence[str]) -> list[dict[str, str]]:
    """Each prompt in a conversation of its own."""
    with closing(open_store()) as db:
        persona, companion, replies = find_persona(db, persona_name), Companion(db), []
        for seed, prompt in enumerate(prompts):
            reply = companion.say(start_conversation(db, persona.id).id, prompt, seed=seed).reply
            source = reply.why.source if reply.why else ""
            replies.append({"prompt": prompt, "text": reply.text, "source": source})
    return replies
