import pytest

from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest


@pytest.fixture
def learn(tmp_path):
    def run(speaker, other, day, typed=None, **options):
        path = tmp_path / "chat.txt"
        lines = (f"[2021-05-{day}, 18:00:00] {name}: hello\n" for name in (speaker, other))
        path.write_text("".join(lines))
        request = VoiceRequest((path,), (typed or speaker,), max_seconds=0, **options)
        return learn_voice(request, lambda event: None)

    run("Anna", "Kit", 13)
    return run


@pytest.mark.parametrize(("speaker", "other"), [("anna", "Kit"), ("anna", "Bo"), ("Anna", "Bo")])
def test_a_namesake_in_an_unrelated_export_becomes_another_persona(learn, speaker, other):
    done = learn(speaker, other, 20, typed="anna")
    assert (done.persona, done.messages) == ("anna 2", 1) and "already a persona" in done.notes[0]
    assert learn(speaker, other, 20, typed="anna").persona == "anna 2"


def test_the_same_person_is_known_by_her_company_her_messages_or_the_users_word(learn):
    assert learn("Anna", "Kit", 20, typed="anna").persona == "Anna"
    assert learn("ANNA", "Bo", 13).persona == "Anna"
    assert learn("anna", "Cy", 25, persona_name="Anna").persona == "Anna"
