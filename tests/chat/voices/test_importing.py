from datetime import date

import pytest

from desktop_chat.chat.personas.manage import persona_named
from desktop_chat.chat.voices import pipeline
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.chat.voices.surveying import survey
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.knowledge.recall.search import Recall
from desktop_chat.store.messages.imports import read_history
from desktop_chat.store.personas import get_persona


def run(*files, speakers=("Oda",), **options):
    return learn_voice(VoiceRequest(files, speakers, max_seconds=0, **options), lambda event: None)


def texts(db, done):
    return [message.text for message in read_history(db, done.persona_id)]


def test_survey_shows_speakers_and_stores_nothing(export, home):
    found = survey([export(3, "Oda: write to me at oda@example.org")])
    assert [(each.name, each.count) for each in found.speakers] == [("Oda", 4), ("Kit", 3)]
    assert "write to me at [private]" in found.speakers[0].samples
    assert "too few" in found.speakers[0].advice
    assert not home.exists()


def test_an_overlapping_export_adds_only_what_is_new(db, export):
    assert run(export(3)).added == 6
    assert run(export(3, name="renamed.txt")).added == 0
    done = run(export(5))
    assert (done.added, done.messages, len(texts(db, done))) == (4, 5, 10)


def test_repeats_within_a_minute_are_all_kept_once(db, tmp_path):
    path = tmp_path / "chat.txt"
    for count in (2, 3, 3):
        lines = (f"[2021-05-03, 18:00:0{second}] Oda: ok\n" for second in range(count))
        path.write_text("".join(lines))
        assert texts(db, run(path)) == ["ok"] * count


def test_private_details_are_masked_before_they_are_stored(db, export):
    path = export(1, "Oda: ring 07700 900123")
    assert texts(db, run(path))[-1] == "ring [private]"
    assert b"900123" not in paths.store_file().read_bytes()
    assert run(path, mask_private_details=False).added == 0


def test_the_answer_to_a_request_is_masked_and_imported_once(db, export):
    path = export(1, "Kit: what's your password?", "Oda: sunflower")
    assert texts(db, run(path))[-1] == "[private]"
    assert run(path).added == 0


def test_a_message_that_was_masked_otherwise_is_not_imported_twice(db, export):
    path = export(1, "Oda: the password is correct horse battery staple")
    run(path)
    with db.conn:
        db.execute("UPDATE messages SET text = text || ' battery staple' WHERE text LIKE '%]'")
    assert run(path).added == 0


def test_erased_words_do_not_come_back(db, export):
    path = export(1, "Kit: I live in Zorbleton", "Oda: Zorbleton is lovely")
    persona = get_persona(db, run(path).persona_id)
    knowledge = Knowledge(db)
    change, *_ = knowledge.add_fact(persona, "I live in Zorbleton.", about="user")
    knowledge.forget_fact(change.fact.id)
    assert run(path).added == 0
    assert b"zorbleton" not in paths.store_file().read_bytes().lower()


def test_words_and_dates_can_be_left_out(db, export):
    path = export(6, "Oda: souperb")
    kept = texts(db, run(path, left_out_words=("SOUP", "the match")))
    assert len(kept) == 9 and kept[-1] == "souperb"
    later = run(path, persona_name="Later", since=date(2021, 5, 4))
    assert {each.time.day for each in read_history(db, later.persona_id)} == {4}


def test_a_persons_names_merge_and_i_can_say_later_who_i_am(db, export):
    path = export(1, "Oda Berg: hello", "Pat: hi")
    run(path, speakers=("oda", "Oda Berg"))
    done = run(path, me=("Kit",))
    roles = [message.role for message in read_history(db, done.persona_id)]
    assert roles == ["user", "persona", "persona", "other"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"speakers": ("Ida",)}, '"Ida".*chat.txt.*"Kit", "Oda"'),
        ({"left_out_words": ("innit",)}, "No message"),
        ({"persona_name": "Mira"}, "not a learned persona"),
    ],
)
def test_a_refused_import_names_the_cause_and_stores_nothing(db, export, options, cause):
    with pytest.raises(UserError, match=cause):
        run(export(2), **options)
    assert db.table("messages").count == 0
    assert persona_named(db, "Oda") is None


def test_a_speaker_may_share_a_starters_name(export):
    path = export(1, "Mira: hello")
    first, second = (run(path, speakers=("Mira",)) for _ in range(2))
    assert (first.persona, second.persona_id) == ("Mira (learned)", first.persona_id)
    assert any("too few" in note for note in first.notes)


@pytest.mark.parametrize(("large", "is_left"), [(20, False), (19, True)])
def test_only_a_large_import_leaves_its_vectors_for_later(db, export, monkeypatch, large, is_left):
    monkeypatch.setattr(pipeline, "LARGE_HISTORY", large)
    done = run(export(10))
    assert Recall(db).catch_up(done.persona_id, 0) == is_left


def test_progress_runs_to_the_end_when_nothing_is_to_be_trained(export, monkeypatch):
    events = []
    path = export(10, "Oda: I live in Graz")
    monkeypatch.setattr(pipeline, "LARGE_HISTORY", 5)
    learn_voice(VoiceRequest((path,), ("Oda",), max_seconds=0), events.append)
    fractions = [event.fraction for event in events]
    assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)
