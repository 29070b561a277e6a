"""What each release wrote must open in every later one."""

import json
import tomllib
import zipfile
from contextlib import closing

import pytest

from desktop_chat.chat.personas.files import import_persona
from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.chat.turn.companion import Companion
from desktop_chat.chat.user_data import folder as user_data
from desktop_chat.chat.writing.sampling import Writer
from desktop_chat.knowledge.recall.search import Recall
from desktop_chat.models.reply.decoding import Decoder
from desktop_chat.models.reply.network import ReplyModel
from desktop_chat.store.database import open_store
from desktop_chat.store.messages.conversations import all_messages, list_conversations
from tests.releases.full_width import REPLY, TURNS, write_voice
from tests.releases.make_fixtures import HERE, fluency

RELEASES = sorted(file.parent for file in HERE.glob("*/expected.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def expected(release):
    return json.loads((release / "expected.json").read_bytes())


def test_this_version_has_its_fixtures(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text(encoding="utf-8"))
    assert HERE / project["project"]["version"] in RELEASES


@each_release
@pytest.mark.parametrize("how", ["in place", "restored"])
def test_its_data_still_opens_and_answers(release, how, home):
    if how == "restored":
        user_data.restore(release / "backup.zip")
    else:
        with zipfile.ZipFile(release / "backup.zip") as data_folder:
            data_folder.extractall(home)
    with closing(open_store()) as db:
        (chat,) = list_conversations(db, find_persona(db, "Pia").id)
        assert [saved.text for saved in all_messages(db, chat.id)] == expected(release)["messages"]
        companion = Companion(db)
        assert "Bergen" in companion.say(chat.id, "Where do I live?").reply.text
        assert companion.say(chat.id, "Knock knock").reply.text == "Who is there?"
        runa = find_persona(db, "Runa")
        found = Recall(db).search(runa.id, "Where is the spare key?", 3)
        assert any("flowerpot" in message.text for message in found)
        assert fluency(runa) == pytest.approx(expected(release)["fluency"], abs=1e-3)


@each_release
def test_its_persona_file_still_imports(release, db):
    runa = import_persona(db, release / "runa.persona")
    assert fluency(runa) == pytest.approx(expected(release)["fluency"], abs=1e-3)


@each_release
def test_its_full_width_voice_runs_alike_and_without_torch(release, tmp_path, monkeypatch):
    recorded = json.loads((release / "full_width.json").read_bytes())
    write_voice(recorded, tmp_path / "voice")
    monkeypatch.setattr(ReplyModel, "of", lambda saved: pytest.fail("it fell back to torch"))
    writer = Writer(Decoder.load(tmp_path / "voice"), "own")
    (found,) = writer.log_likelihoods(TURNS, [], [REPLY])
    assert found == pytest.approx(recorded["log_likelihoods"], abs=0.1)
