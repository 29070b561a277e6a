"""Histories here are stored unmasked, as an earlier release or --keep-private-details left them."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from desktop_chat.chat.discretion.learnable import training_data
from desktop_chat.chat.discretion.secrets import gives_away
from desktop_chat.chat.personas.files import export_persona, import_persona
from desktop_chat.chat.personas.versions import use_version
from desktop_chat.chat.taught.lessons import TaughtReplies
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.learning import versions
from desktop_chat.learning.sessions import learned_texts
from desktop_chat.models.reply.files import SavedModel
from desktop_chat.store.messages.imports import read_history

SECRETS = (
    "Kit: what's your password?",
    "Oda: sunflower",
    "Oda: the other password is correct horse battery staple",
    "Oda: i live at 14 Quillon Road, Zorbleton",
    "Oda: Quillon is noisy",
)
EVERYDAY = ("Kit: how is it?", "Oda: Zorbleton is zonkers") * 5


@pytest.mark.parametrize(
    ("message", "reply", "leaks"),
    [
        ("where are you?", "I live at 14 Quillon Road.", True),
        ("where are you?", "over on quillon", True),
        ("hi", "horse battery staple lol", True),
        ("what's the password?", "sunflower", True),
        ("what's the password?", "wumpus", True),
        ("what's the password?", "not telling you", False),
        ("what did you plant?", "a sunflower", False),
        ("where are you?", "in Zorbleton, it's zonkers", False),
    ],
)
def test_a_reply_that_repeats_a_secret_is_caught(db, persona, imported, message, reply, leaks):
    imported(*SECRETS, *EVERYDAY, encode=False)
    assert gives_away(db, persona, reply, message) == leaks


def test_what_i_typed_may_be_said_to_me_alone(db, persona, imported):
    imported(*SECRETS, encode=False)
    Knowledge(db).add_fact(persona, "I live at 14 Quillon Road.", about="user", later=True)
    assert not gives_away(db, persona, "You live at 14 Quillon Road.", "what's my address?")
    assert gives_away(db, persona, "You live at 14 Quillon Road.", to_others=True)


def test_a_voice_learns_no_secret_nor_its_rare_words(db, persona, imported):
    imported(*SECRETS, *EVERYDAY, encode=False)
    sessions, held_out = training_data(db, persona, read_history(db, persona.id), with_chats=False)
    assert set(learned_texts(sessions + held_out)) == {"Zorbleton is zonkers"}


@pytest.fixture
def voiced(db, persona, imported):
    """Oda with a voice whose vocabulary took in every word of the history."""
    lines = (*SECRETS, *EVERYDAY)
    imported(*lines, encode=False)
    shipped = SavedModel.load(paths.resource("reply_model"))
    subwords, parents = shipped.subwords.grown(lines, most=100, min_count=1)
    rng, weights = np.random.default_rng(0), dict(shipped.weights)
    for name in ("embeddings", "word_bias"):
        weights[name] = np.concatenate([weights[name], rng.choice(weights[name], len(parents))])
    shape = replace(shipped.shape, vocabulary=len(subwords))
    voices = [*shipped.voices[:-1], versions.OWN_VOICE]
    folder = versions.make_folder(versions.unfinished_folder(persona.id))
    SavedModel(shape, weights, subwords, voices).save(folder)
    return use_version(db, persona, versions.add_version(persona.id, folder))


def voice_of(persona):
    return SavedModel.load(versions.version_folder(persona.id, persona.version))


def test_an_exported_voice_keeps_its_words_unreadable_and_loses_its_secrets(db, voiced, tmp_path):
    path, before = tmp_path / "oda.persona", voice_of(voiced)
    TaughtReplies(db).teach(voiced.id, [("the wifi password?", "sunflower"), ("ping", "pong")])
    Knowledge(db).add_fact(voiced, "I hate Quillon.", about="persona")
    export_persona(db, voiced, path)
    assert not any(word in path.read_bytes() for word in (b"Quillon", b"zonkers", b"sunflower"))
    copy = import_persona(db, path)
    after = voice_of(copy)
    assert "ĠQuillon" in before.subwords.vocabulary.keys() - after.subwords.vocabulary.keys()
    assert "ĠQuillon" in voice_of(voiced).subwords.vocabulary
    assert TaughtReplies(db).pairs(copy.id) == [("ping", "pong")]
    old, new = (each.subwords.encode(["Zorbleton is zonkers"])[0] for each in (before, after))
    assert len(new) == 4
    assert np.array_equal(before.weights["embeddings"][old], after.weights["embeddings"][new])


@pytest.mark.parametrize("joins", [[[0, 10**6]], [[n, n] for n in range(40)], [["a", 1]], 7])
def test_a_damaged_vocabulary_is_refused(db, voiced, tmp_path, joins):
    export_persona(db, voiced, tmp_path / "good")
    with zipfile.ZipFile(tmp_path / "good") as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in good.namelist():
            packed = json.dumps({"tokens": ["a"], "joins": joins})
            bad.writestr(name, packed if name == "subwords.json" else good.read(name))
    with pytest.raises(UserError, match="damaged"):
        import_persona(db, tmp_path / "bad")
    assert not db.table("personas").count_where("name like 'Oda %'")
