import json

import pytest
from click.testing import CliRunner

from desktop_chat.chat.personas import manage as personas
from desktop_chat.chat.taught.lessons import TaughtReplies
from desktop_chat.cli.main import cli
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store.files.backups import take_automatic_backup
from desktop_chat.store.messages import conversations


def names(db):
    return [persona.name for persona in personas.ensure_starters(db)]


def run(*arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--json"])
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_starters_come_once_with_their_facts(db):
    assert names(db) == names(db) == ["Mira", "Theo", "Juno"]
    facts = Knowledge(db).facts(personas.find_persona(db, None))
    assert [fact.text for fact in facts].count("My name is Mira.") == 1


def test_a_deleted_starter_returns_only_when_nobody_is_left(db):
    for name in ("mira", "theo"):
        personas.delete_persona(db, personas.find_persona(db, name))
    assert names(db) == ["Juno"]
    personas.delete_persona(db, personas.find_persona(db, None))
    assert names(db) == ["Mira", "Theo", "Juno"]


def test_names_match_in_any_case_and_composition(db):
    made = personas.create_persona(db, "  Zoë  Бах ")
    assert personas.find_persona(db, "ZOE\u0308 бах") == made
    with pytest.raises(UserError, match="already"):
        personas.create_persona(db, "zoë БАХ")
    with pytest.raises(UserError, match="Nobody"):
        personas.find_persona(db, "Nobody")


@pytest.mark.parametrize(
    ("name", "facts"), [("", []), ("\u200b", []), ("x" * 101, []), ("Pat", ["..."])]
)
def test_a_refused_persona_leaves_nothing(db, name, facts):
    with pytest.raises(UserError):
        personas.create_persona(db, name, facts)
    assert len(names(db)) == 3


def test_renaming_reaches_the_greeting_and_the_name_fact(db):
    renamed = personas.rename_persona(db, personas.find_persona(db, "Theo"), "Basil")
    assert "I'm Basil" in renamed.greeting
    facts = [fact.text for fact in Knowledge(db).facts(renamed) if fact.current]
    assert any("Basil" in fact for fact in facts)
    assert not any("Theo" in fact for fact in facts)


def test_deleting_leaves_no_text_on_disk(db, home):
    persona = personas.create_persona(db, "Quillon", ["I live in Xanthia."])
    chat = conversations.start_conversation(db, persona.id)
    conversations.add_message(db, chat.id, "user", "Me", "Is Vorblat a good word?")
    TaughtReplies(db).teach(persona.id, [("Grumbix?", "Plonkworth!")])
    weights = paths.persona_folder(persona.id) / "1"
    weights.mkdir(parents=True)
    (weights / "tokenizer.json").write_text("Vorblat")
    take_automatic_backup(db)

    personas.delete_persona(db, persona)

    left = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file()).lower()
    for word in (b"quillon", b"xanthia", b"vorblat", b"grumbix", b"plonkworth"):
        assert word not in left


def test_what_the_user_told_a_deleted_persona_is_still_known_to_the_others(db):
    persona = personas.create_persona(db, "Quillon")
    chat = conversations.start_conversation(db, persona.id)
    message = conversations.add_message(db, chat.id, "user", "Me", "I live in Bergen.")
    Knowledge(db).understand(persona, message, [])
    personas.delete_persona(db, persona)
    assert Knowledge(db).facts(personas.find_persona(db, None), "Bergen")


def test_commands_carry_a_persona_with_its_facts_and_lessons(tmp_path, db):
    table, exported = tmp_path / "replies.csv", tmp_path / "pat.persona"
    table.write_text("prompt,reply\nping,pong\nknock knock,pong\n")
    run("persona", "new", "Pat", "--fact", "I live in Bergen.")
    assert run("teach", table, "--persona", "pat") == [{"prompts": 2, "replies": 1}]
    run("persona", "export", "PAT", exported)
    run("persona", "delete", "Pat", "--yes")
    assert [row["name"] for row in run("persona", "list")] == ["Mira", "Theo", "Juno"]

    assert run("persona", "import", exported)[0]["name"] == "Pat"
    assert any("Bergen" in row["text"] for row in run("facts", "--persona", "Pat"))
    assert len(TaughtReplies(db).pairs(personas.find_persona(db, "Pat").id)) == 2
