import errno
import itertools
import json
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
import torch
from click.testing import CliRunner
from filelock import FileLock

from desktop_chat.chat.discretion.learnable import training_data
from desktop_chat.chat.personas import versions as voices
from desktop_chat.chat.personas.files import export_persona, import_persona
from desktop_chat.chat.personas.manage import persona_named
from desktop_chat.chat.voices import train as voice_training
from desktop_chat.chat.voices.job import VoiceJob
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import Cancelled, VoiceRequest
from desktop_chat.chat.writing.loading import writer_for
from desktop_chat.cli.main import cli
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.learning import fine_tuning, versions
from desktop_chat.learning.sessions import learned_texts
from desktop_chat.models.reply.files import Shape
from desktop_chat.models.reply.network import ReplyModel
from desktop_chat.models.reply.tokenizer import Subwords
from desktop_chat.models.reply.trainable import Generator
from desktop_chat.store.corrections import add_correction
from desktop_chat.store.messages.imports import read_history

AGAIN = VoiceRequest(persona_name="Oda", max_seconds=600)


@pytest.fixture
def tiny_model(tmp_path, monkeypatch):
    """A small untrained network in the shipped one's place."""
    torch.manual_seed(0)
    subwords, shipped = Subwords.of_bytes(), paths.resource
    shape = Shape(len(subwords), 1, width=16, context_width=16, decoder_width=16, voice_width=4)
    Generator(ReplyModel(shape), subwords, ["everyday"]).save(tmp_path / "tiny")
    monkeypatch.setattr(
        paths, "resource", lambda *at: tmp_path / "tiny" if at == ("reply_model",) else shipped(*at)
    )
    monkeypatch.setattr(voice_training, "COMPARISONS", 0)


@pytest.fixture
def trained(db, export, tiny_model):
    learn(VoiceRequest((export(24),), ("Oda",)))
    return persona_named(db, "Oda")


def learn(request, send=lambda event: None):
    return learn_voice(request, send)


def test_train_lowers_perplexity_with_the_shipped_model(db, export):
    arguments = ["train", str(export(40)), "--speaker", "Oda", "--max-seconds", "3", "--json"]
    result = CliRunner().invoke(cli, arguments)
    done = json.loads(result.stdout)
    assert (done["persona"], done["messages"]) == ("Oda", 40)
    assert done["perplexity_after"] < done["perplexity_before"]
    assert "Learning the voice" in result.stderr
    assert writer_for(persona_named(db, "Oda"), "cpu").sample(["How was the soup?"], [], 0)


def test_a_slow_machine_does_the_same_work_unless_its_time_is_capped(trained, monkeypatch):
    def steps(seconds_a_tick, max_seconds=None):
        clock, events = itertools.count(0, seconds_a_tick), []
        monkeypatch.setattr(fine_tuning, "time", SimpleNamespace(monotonic=lambda: next(clock)))
        learn(VoiceRequest(persona_name="Oda", max_seconds=max_seconds), events.append)
        return max(event.step or 0 for event in events)

    assert steps(0.001) == steps(100) > steps(100, max_seconds=300)


def test_the_vocabulary_grows_from_the_history(trained):
    subwords = Generator.load(versions.version_folder(trained.id, 1)).subwords
    assert [len(tokens) for tokens in subwords.encode(["innit", "🦊"])] == [2, 2]


def test_training_again_uses_corrections_and_keeps_the_version_before(db, trained, monkeypatch):
    learned = []

    def spy(generator, sessions, *others, **options):
        learned.extend(learned_texts(sessions))
        fine_tuning.fine_tune(generator, sessions, *others, **options)

    monkeypatch.setattr(voice_training, "fine_tune", spy)
    add_correction(db, trained.id, "hello", "ey up duck")
    learn(AGAIN)
    assert "ey up duck" in learned
    assert voices.go_back(db, trained).version == 1
    learn(AGAIN)
    assert versions.list_versions(trained.id) == [1, 3]


def test_a_full_disk_leaves_the_persona_whole_and_training_resumes(db, trained, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(fine_tuning, "CHECKPOINT_EVERY_S", 0)
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(Subwords, "save", full)
        learn(VoiceRequest(persona_name="Oda", keep_previous=False))
    assert persona_named(db, "Oda") == trained
    assert versions.list_versions(trained.id) == [1] and voices.can_resume(trained)
    events = []
    learn(AGAIN, events.append)
    assert min(event.step for event in events if event.step) > 1
    assert versions.list_versions(trained.id) == [2] and not voices.can_resume(trained)


def test_an_exported_voice_speaks_the_same_elsewhere_without_messages(db, trained, tmp_path):
    export_persona(db, trained, path := tmp_path / "oda.persona")
    with zipfile.ZipFile(path) as archive:
        assert {name.split(".")[1] for name in archive.namelist()} == {"json", "safetensors"}
    assert b"How was the" not in path.read_bytes()
    copy = import_persona(db, path)
    assert (copy.name, copy.kind) == ("Oda 2", "learned")
    first, second = (writer_for(each, "cpu").sample(["hi"], [], 0) for each in (trained, copy))
    assert first == second

    damaged = bytearray(path.read_bytes())
    damaged[-2000] ^= 1
    path.write_bytes(damaged)
    with pytest.raises(UserError, match=r"oda\.persona.*damaged"):
        import_persona(db, path)
    assert persona_named(db, "Oda 3") is None


def test_a_persona_takes_one_job_at_a_time(persona):
    lock = versions.make_folder(paths.persona_folder(persona.id)) / ".lock"
    with FileLock(lock), pytest.raises(UserError, match="already"):
        learn(AGAIN)


def test_a_cancelled_job_ends_and_can_resume(db, export):
    job = VoiceJob(VoiceRequest((export(30),), ("Oda",)))
    job.start()
    while not any(event.stage == "remembering" for event in job.poll(timeout_s=60)):
        pass
    job.cancel()
    assert job.poll()[-1] == Cancelled(can_resume=True)
    persona = persona_named(db, "Oda")
    assert not job.running and persona.version is None and voices.can_resume(persona)


def test_the_job_dies_with_its_parent(db, export):
    command = [sys.executable, "-m", "desktop_chat", "train", export(30), "--speaker", "Oda"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        next(line for line in parent.stderr if "Looking for facts" in line)
        parent.kill()
        # The pipe closes only once the child, which shares it, has gone.
        parent.stderr.read()
    assert persona_named(db, "Oda").version is None


def test_a_one_sided_export_teaches_each_burst_alone(db, tiny_model, tmp_path):
    sent = [
        {"ID": 1, "Timestamp": f"2026-02-01 10:{minute:02}:0{second}", "Contents": text}
        for minute in range(25)
        for second, text in enumerate(["well :fox_face:", "proper lush"])
    ]
    (tmp_path / "messages.json").write_text(json.dumps(sent))
    request = VoiceRequest((tmp_path / "messages.json",), ("Me",), max_seconds=600)
    done = learn_voice(request, lambda event: None)
    assert done.perplexity_after < done.perplexity_before
    history = read_history(db, done.persona_id)
    sessions, _ = training_data(db, persona_named(db, "Me"), history, with_chats=False)
    assert set(learned_texts(sessions)) == {"well 🦊\nproper lush"}
