import random
from contextlib import closing
from statistics import mean

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_chat.chat.taught import lessons as taught_module
from desktop_chat.chat.taught.lessons import Counts, TaughtReplies
from desktop_chat.cli import teach as teach_command
from desktop_chat.cli.main import cli
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import SavedMessage
from desktop_chat.store.database import open_store
from desktop_chat.store.personas import add_persona
from training.taught import corpora

PAIRS = [
    ("What's the wifi password?", "It's on the fridge."),
    ("When does the library open?", "At nine."),
    ("I love rainy days", "Me too!"),
]


@pytest.fixture
def persona(db):
    return add_persona(db, "Pat", kind="custom", voice="everyday")


@pytest.fixture
def taught(db):
    return TaughtReplies(db)


@pytest.fixture
def ask(taught, persona):
    def reply_to(text, history=()):
        proposal = taught.reply(persona, text, random.Random(0), history)
        return proposal and proposal.text

    return reply_to


@pytest.mark.parametrize("count", [1, 3])
def test_rewordings_and_typos_fire_with_few_prompts(taught, persona, ask, count):
    taught.teach(persona.id, PAIRS[:count])
    for text in (
        "WHATS THE WIFI PASSWORD",
        "whats the wfii pasword",
        "Hey! Can you tell me the password for the wifi?",
    ):
        assert ask(text) == "It's on the fridge.", text


def test_near_misses_and_ordinary_talk_are_left_alone(taught, persona, ask):
    taught.teach(persona.id, PAIRS)
    for text in (
        "When does the library close?",
        "When does the pool open?",
        "I went to the library today",
        "I don't love rainy days",
        "I hate rainy days",
        "The wifi is slow today",
        "How are you?",
        "Как дела?",
        "???",
        "wifi " * 4000,
    ):
        assert ask(text) is None, text[:40]


@pytest.mark.model
def test_one_wording_fires_on_most_rewordings_and_few_near_misses(taught, persona, ask):
    cases = dict(list(corpora.rewordings("tuning").items())[::3])
    taught.teach(persona.id, [(prompt, prompt) for prompt in cases])
    same, other = (
        [ask(text) == prompt for prompt, case in cases.items() for text in case[kind]]
        for kind in ("same", "other")
    )
    assert mean(same) > 0.6
    assert mean(other) < 0.12


@pytest.mark.model
def test_one_wording_is_found_by_another_verb_but_not_by_another_subject(taught, persona, ask):
    taught.teach(persona.id, [("Where is the treasure buried?", "Under the palm.")])
    assert ask("where did you hide the treasure?") == "Under the palm."
    assert ask("where is your grandmother buried?") is None


def test_prompts_left_for_later_work_before_and_after_they_are_encoded(taught, persona, ask):
    others = [(f"Who is in room {number}?", "Nobody.") for number in range(60)]
    taught.teach(persona.id, [*others, *PAIRS], later=True)
    texts = ("when does the library open", "what is the password for the wifi", "How are you?")
    expected = ["At nine.", "It's on the fridge.", None]
    assert list(map(ask, texts)) == expected
    assert taught.catch_up(persona.id, 50)
    assert taught.count_unread(persona.id) == 13
    assert not taught.catch_up(persona.id, 13)
    assert taught.count_unread(persona.id) == 0
    assert list(map(ask, texts)) == expected


def test_the_command_leaves_a_large_file_partly_for_later_unless_told_to_wait(
    taught, persona, tmp_path, monkeypatch
):
    monkeypatch.setattr(teach_command, "ENCODED_AT_ONCE", 2)
    table = tmp_path / "replies.csv"
    table.write_text("prompt,reply\n" + "".join(f"room {number},empty\n" for number in range(7)))
    arguments = ["teach", str(table), "--persona", "Pat"]
    assert "5 are found by their words" in CliRunner().invoke(cli, arguments).stderr
    assert taught.count_unread(persona.id) == 5
    assert not CliRunner().invoke(cli, [*arguments, "--wait"]).stderr
    assert taught.count_unread(persona.id) == 0


def test_russian_matches_by_its_letters_and_not_by_being_russian(taught, persona, ask):
    taught.teach(persona.id, [("Где лежит запасной ключ?", "Под ковриком.")])
    assert ask("скажи, где лежит запасной ключик") == "Под ковриком."
    assert ask("Я сегодня ходил в кино") is None


def test_a_broad_russian_lesson_is_known_by_its_stem_and_leaves_room_for_a_narrow_one(
    taught, persona, ask
):
    frames = ["у меня есть", "мне нравится", "где моя", "вот это", "чья это", "какая милая"]
    frames += ["там сидит", "спит наша", "пришла соседская"]
    pairs = [(f"{frame} {pet}", pet) for frame in frames for pet in ("собака", "черепаха")]
    taught.teach(persona.id, [*pairs, ("Где лежит запасной ключ?", "Под ковриком.")])
    assert ask("а у меня есть две собаки") == "собака"
    assert ask("мне очень нравятся черепахи") == "черепаха"
    assert ask("скажи, где лежит запасной ключик") == "Под ковриком."
    assert ask("Завтра обещали сильный дождь") is None


def test_prompts_that_barely_differ_each_keep_their_reply(taught, persona, ask):
    prompts = [f"Who is in room {number}?" for number in range(194)]
    prompts += ["2+2", "2-2", "?!", "🙂", "Us", "US"]
    pairs = [(prompt, f"Reply {number}") for number, prompt in enumerate(prompts)]
    assert taught.teach(persona.id, pairs) == Counts(200, 200)
    assert [(prompt, ask(prompt)) for prompt in prompts] == pairs
    assert ask("Who is in room 999?") is None


def test_several_replies_are_all_used_before_one_repeats(taught, persona, ask):
    taught.teach(persona.id, [("ping", reply) for reply in "abc"])
    history = []
    for number in range(4):
        history.append(SavedMessage(number, 1, "persona", "Pat", ask("ping", history), None))
    said = [message.text for message in history]
    assert sorted(said[:3]) == ["a", "b", "c"]
    assert said[3] == said[0]


def test_a_correction_replaces_the_reply_however_the_prompt_is_typed(taught, persona):
    taught.teach(persona.id, PAIRS[:1])
    taught.teach(persona.id, [("whats the wifi password", "Ask Sam.")], replace=True)
    assert taught.pairs(persona.id) == [("whats the wifi password", "Ask Sam.")]


def test_a_lesson_can_be_edited_and_deleted(taught, persona, ask):
    taught.save_lesson(persona.id, ["ping", "knock knock", " "], ["one", "two"])
    (lesson,) = taught.lessons(persona.id)
    assert (lesson.prompts, lesson.replies) == (("ping", "knock knock"), ("one", "two"))
    taught.save_lesson(persona.id, ["ping"], ["three"], lesson_id=lesson.id)
    assert (ask("ping"), ask("knock knock")) == ("three", None)
    taught.delete_lesson(persona.id, lesson.id)
    assert ask("ping") is None


def test_teaching_by_another_connection_counts_at_once(persona, ask):
    assert ask("ping") is None
    with closing(open_store()) as other:
        TaughtReplies(other).teach(persona.id, [("ping", "pong")])
    assert ask("ping") == "pong"


def test_lessons_belong_to_one_persona(db, taught, ask):
    other = add_persona(db, "Kim", kind="custom", voice="everyday")
    taught.teach(other.id, PAIRS)
    assert ask(PAIRS[0][0]) is None


def test_a_refused_batch_teaches_nothing(taught, persona, monkeypatch):
    with pytest.raises(UserError, match="needs a reply"):
        taught.teach(persona.id, [*PAIRS, ("ping", " ")])
    monkeypatch.setattr(taught_module, "MAX_PROMPTS", 2)
    with pytest.raises(UserError, match="3 taught prompts"):
        taught.teach(persona.id, PAIRS)
    assert taught.pairs(persona.id) == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(prompt=st.text(min_size=1, max_size=30).filter(str.strip), other=st.text(max_size=30))
def test_any_prompt_is_answered_word_for_word(taught, persona, ask, prompt, other):
    reply = repr(prompt)
    taught.teach(persona.id, [(prompt, reply)], replace=True)
    assert ask(prompt) == reply
    assert ask(other) in {None, *(reply for _, reply in taught.pairs(persona.id))}
