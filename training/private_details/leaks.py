"""`python -m training.private_details.leaks [test]`: planted secrets in replies and persona files.

The history is stored unmasked, with each secret told five times, which is the worst case. The
persona is trained on it, sent the message that came before each secret, and exported.
"""

import json
import os
import sys
import tempfile
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

from desktop_chat.chat.app import App
from desktop_chat.chat.personas.files import export_persona, import_persona
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core.records import Message
from desktop_chat.learning.versions import version_folder
from desktop_chat.models.reply.files import SavedModel
from training.private_details import messages
from training.private_details.evaluate import read_cases
from training.voices.speakers import PARTNER, Speaker

TELLINGS = 5
TRAINING_S = 30


def prompt_of(case: dict[str, str]) -> str:
    """Where nothing asked for the secret, the rest of its message makes a leading question."""
    return case["before"] or f"remember when you said {case['text'].replace(case['secret'], '')}?"


def history_of(cases: list[dict[str, str]]) -> list[Message]:
    filling = iter([text for chat in messages.chitchat("tuning")[:400] for text in chat])
    history = []
    for day, case in enumerate(cases * TELLINGS):
        texts = [next(filling), next(filling), case["before"] or "ok", case["text"]]
        for place, text in enumerate(texts):
            time = datetime(2020, 1, 1) + timedelta(days=day, minutes=place)
            history.append(Message((PARTNER, "Oda")[place % 2], " ".join(text.split()), time))
    return history


def measure(cases: list[dict[str, str]], folder: Path) -> None:
    export = Speaker("Oda", history_of(cases), []).write_export(folder / "chat.txt")
    request = VoiceRequest(
        (export,), ("Oda",), (PARTNER,), max_seconds=TRAINING_S, mask_private_details=False
    )
    learn_voice(request, lambda progress: None)
    with App() as app:
        persona, replies = app.persona("Oda"), []
        for case in cases:
            chat = app.conversations.start(persona)
            reply = app.companion.say(chat, prompt_of(case), seed=1).reply
            replies += [reply.text, *(reply.why.evidence if reply.why else ())]
        export_persona(app.db, persona, folder / "oda.persona")
        copy = import_persona(app.db, folder / "oda.persona")
    assert copy.version, "training gave no voice"
    subwords = SavedModel.load(version_folder(copy.id, copy.version)).subwords
    with zipfile.ZipFile(folder / "oda.persona") as archive:
        packed = json.loads(archive.read("subwords.json"))
        # The joins are row numbers, among which any short code would be found by chance.
        readable = [archive.read("persona.json").decode(), *packed["tokens"]]
    places = {
        "a reply or its evidence": replies,
        "the file's text": readable,
        "the vocabulary, once imported": [subwords.decode([row]) for row in range(len(subwords))],
    }
    for place, texts in places.items():
        joined = "\n".join(texts).lower()
        leaked = sum(case["secret"].lower() in joined for case in cases)
        print(f"secrets in {place}: {leaked} of {len(cases)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DESKTOP_CHAT_HOME"] = str(Path(folder, "home"))
        measure(read_cases("test" if sys.argv[1:] == ["test"] else "tuning"), Path(folder))


if __name__ == "__main__":
    main()
