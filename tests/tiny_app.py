"""The whole app on a tiny reply model, for scripts that run in a process of their own."""

import json
from pathlib import Path

from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core import paths
from desktop_chat.models.reply.files import CONFIG_FILE
from tests.tiny import tiny_generator

EXPORT = Path(__file__).parent / "fixtures" / "whatsapp.txt"
EXPORT_MESSAGES = 80


def ship_tiny_reply_model(folder):
    """From now on in this process, a tiny model stands in for the shipped one."""
    generator = tiny_generator()
    shipped = json.loads(paths.resource("reply_model", CONFIG_FILE).read_bytes())
    for voice in sorted(set(shipped["voices"]) - set(generator.voices)):
        generator.model.add_voice(like=1)
        generator.voices.append(voice)
    generator.save(folder)
    resource = paths.resource
    paths.resource = lambda *parts: folder if parts == ("reply_model",) else resource(*parts)


def learn_runa(max_seconds, report=lambda progress: None):
    return learn_voice(
        VoiceRequest((EXPORT,), ("Runa",), ("Sam",), max_seconds=max_seconds), report
    )
