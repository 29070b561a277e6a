import json
import re
import subprocess
import sys
from dataclasses import replace

import click
import pytest
from click.testing import CliRunner

from desktop_chat.cli.main import cli
from desktop_chat.core import paths
from desktop_chat.core.records import MAX_MESSAGE_CHARACTERS
from desktop_chat.store.personas import add_persona, update_persona
from tests.tiny import tiny_generator


def leaf_commands(group, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from leaf_commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_and_option_is_documented(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "commands.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^## `(\w+)`\n(.*?)(?=^## |\Z)", page, re.MULTILINE | re.DOTALL))
    commands = dict(leaf_commands(cli))
    assert set(sections) == {name.split()[0] for name in commands}
    for name, command in commands.items():
        section = sections[name.split()[0]]
        assert f"desktop-chat {name}" in section
        options = {flag for option in command.params for flag in option.opts if "--" in flag}
        assert "--json" in options
        assert options - {"--json"} <= set(re.findall(r"--[\w-]+", section)), name


def test_light_commands_load_no_model_library_and_no_qt(pytestconfig):
    program = """
import sys
from desktop_chat.cli.main import cli
for arguments in (["--help"], ["preview", "tests/fixtures/whatsapp.txt"], ["facts"], ["history"]):
    cli.main(arguments, standalone_mode=False)
    assert not {"torch", "onnxruntime", "PySide6"} & set(sys.modules), arguments
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=pytestconfig.rootpath)


def test_commands_can_write_beside_each_other_from_the_first_run(home):
    names = ["Åse", "Bo", "Chidi", "大介"]
    app = [sys.executable, "-m", "desktop_chat", "persona", "new"]
    running = [subprocess.Popen([*app, name]) for name in names]
    assert [process.wait() for process in running] == [0] * len(names)
    listed = CliRunner().invoke(cli, ["persona", "list", "--json"]).stdout.splitlines()
    assert sorted(json.loads(line)["name"] for line in listed[3:]) == sorted(names)


def test_an_overlong_message_is_refused_with_the_limit():
    result = CliRunner().invoke(cli, ["say", "a" * (MAX_MESSAGE_CHARACTERS + 1)])
    assert result.exit_code == 1 and "20,000" in result.stderr
    assert CliRunner().invoke(cli, ["history", "--json"]).stdout == ""


@pytest.mark.parametrize("damaged", ["weights.safetensors", "subwords.json", "config.json"])
def test_damaged_weights_are_named_and_the_message_is_kept(damaged, db):
    persona = add_persona(db, "Runa", kind="learned", voice="bot")
    update_persona(db, replace(persona, version=1))
    file = paths.persona_folder(persona.id) / "1" / damaged
    tiny_generator().save(file.parent)
    half = file.read_bytes()[: file.stat().st_size // 2]
    file.write_bytes(half)
    text = "The bus was late again this morning"
    result = CliRunner().invoke(cli, ["say", text, "--persona", "Runa"])
    assert result.exit_code == 1 and f"{file.parent} is damaged" in result.stderr
    assert file.read_bytes() == half
    assert text in CliRunner().invoke(cli, ["history", "--persona", "Runa"]).stdout
