import json

from click.testing import CliRunner

from desktop_chat.chat.imitation.own import own_voice
from desktop_chat.chat.personas.files import export_persona, import_persona
from desktop_chat.chat.personas.manage import delete_persona
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.cli.main import cli
from desktop_chat.core import paths
from desktop_chat.store.messages.imports import known_roles


def run(*files, speakers=("Oda",), **options):
    return learn_voice(VoiceRequest(files, speakers, max_seconds=0, **options), lambda event: None)


def test_the_command_lets_me_be_the_speaker(db, export):
    options = ["--speaker", "Oda", "--me", "oda", "--max-seconds", "0", "--json"]
    result = CliRunner().invoke(cli, ["train", str(export(3)), *options])
    assert json.loads(result.stdout)["messages"] == 3
    assert own_voice(db).name == "Oda"


def test_it_stays_my_voice_until_someone_else_is_said_to_be_me(db, export):
    done = run(export(3), me=("Kit",))
    assert own_voice(db) is None
    assert run(export(3), me=("Oda",)).is_own_voice
    assert known_roles(db, done.persona_id) == {"Oda": "persona", "Kit": "other"}
    assert run(speakers=(), persona_name="Oda").is_own_voice
    run(export(3), me=("Kit",))
    assert own_voice(db) is None


def test_a_shared_copy_is_not_mine_and_deleting_leaves_nothing(db, export, tmp_path):
    run(export(3), me=("Oda",))
    mine = own_voice(db)
    export_persona(db, mine, tmp_path / "oda.persona")
    import_persona(db, tmp_path / "oda.persona")
    delete_persona(db, mine)
    assert own_voice(db) is None
    assert not paths.persona_folder(mine.id).exists()
