import json
import zipfile

import pytest

from desktop_chat.chat.personas.files import export_persona, import_persona
from desktop_chat.chat.personas.manage import create_persona
from desktop_chat.chat.taught.lessons import TaughtReplies
from desktop_chat.core.errors import UserError
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store.corrections import add_correction


def own_facts(db, persona):
    return {fact.text for fact in Knowledge(db).facts(persona) if fact.persona_id == persona.id}


@pytest.fixture
def exported(db, tmp_path):
    persona = create_persona(db, "Bo", ["I live in Oslo."], greeting="Hei!")
    Knowledge(db).add_fact(persona, "I live in Zorbleton.", about="user")
    TaughtReplies(db).teach(persona.id, [("ping", "pong"), ("my secret worry", "there there")])
    add_correction(db, persona.id, "my secret worry", "there there")
    export_persona(db, persona, tmp_path / "bo.persona")
    return tmp_path / "bo.persona"


def test_a_persona_travels_without_the_users_facts_or_messages(db, exported):
    assert b"Zorbleton" not in exported.read_bytes() and b"worry" not in exported.read_bytes()
    copy = import_persona(db, exported)
    assert (copy.greeting, own_facts(db, copy)) == ("Hei!", {"I live in Oslo."})
    assert TaughtReplies(db).pairs(copy.id) == [("ping", "pong")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 3}, "newer"), ({"facts": [7]}, "damaged"), ({"voice": "own"}, "damaged")],
)
def test_a_bad_file_is_refused_whole(db, exported, change, cause):
    with zipfile.ZipFile(exported) as archive:
        record = json.loads(archive.read("persona.json"))
    with zipfile.ZipFile(exported, "w") as archive:
        archive.writestr("persona.json", json.dumps(record | change))
    before = db.table("personas").count
    with pytest.raises(UserError, match=cause):
        import_persona(db, exported)
    assert db.table("personas").count == before


def test_a_character_card_becomes_a_persona(db, tmp_path):
    card = {
        "name": "Wren",
        "description": "{{char}} is a baker. She lives in Perth and hates rain. Crows follow her.",
        "first_mes": "Hello, I'm {{char}}.",
        "mes_example": "<START>\n{{user}}: Any rye?\n{{char}}: Always.",
    }
    (tmp_path / "wren.json").write_text(json.dumps(card))
    persona = import_persona(db, tmp_path / "wren.json")
    assert persona.greeting == "Hello, I'm Wren."
    assert own_facts(db, persona) == {"I am a baker.", "I live in Perth."}
    assert TaughtReplies(db).pairs(persona.id) == [("Any rye?", "Always.")]
