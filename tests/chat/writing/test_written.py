import random

import numpy as np
import pytest

from desktop_chat.chat.built_in.starters import MANNERS, shipped_starters
from desktop_chat.chat.personas.manage import create_persona
from desktop_chat.chat.writing import scenes, written
from desktop_chat.chat.writing.lives import Life
from desktop_chat.chat.writing.readings import readings
from desktop_chat.models.listener import Heard, read_replies
from training.listener.index import replies
from training.trial import trial

HEARD = Heard(np.array([1.0]), np.zeros(2), {})
ROWS = [
    ("How is your poor hip?\thip", "mira", False),
    ("Biscuit is asleep.\t", "mira", True),
    ("Walter is asleep.\t", "theo", True),
    ("omg nooo\t", "juno", False),
    ("Oh no! I hope it mends.\t", "mira", False),
]


@pytest.fixture
def likeness(monkeypatch):
    """Each row's cosines, which a test may set."""
    lines, voices, lives = zip(*ROWS, strict=True)
    rows = np.array([written.VOICES.index(voice) for voice in voices])
    index = written._Index(list(lines), -np.arange(5.0)[:, None] / 10, rows, np.array(lives), None)
    cosines = {"scene": np.zeros(5), "message": np.zeros(5)}
    monkeypatch.setattr(written, "_index", lambda: index)
    monkeypatch.setattr(scenes, "like_scene", lambda _: cosines["scene"])
    monkeypatch.setattr(scenes, "like_message", lambda _, rows: cosines["message"][rows])
    monkeypatch.setattr(scenes, "for_any_scene", lambda: np.array([0, 4]))
    return cosines


@pytest.fixture
def found(likeness):
    return lambda said, voice, life: [
        one.text for one in written.nearest(HEARD, [said], voice, with_life=life)
    ]


@pytest.mark.parametrize("sign", ["scene", "message"])
def test_a_reply_written_for_a_like_conversation_comes_first(found, likeness, sign):
    likeness[sign][4] = 0.9
    assert found("my hips hurt", "mira", False)[0] == "Oh no! I hope it mends."


@pytest.mark.parametrize(("cosine", "offered"), [(0.6, False), (0.9, True)])
def test_yes_is_said_only_to_the_question_that_it_was_written_for(found, likeness, cosine, offered):
    written._index().lines[4] = "Yes, I do.\t"
    likeness["message"][4] = cosine
    assert ("Yes, I do." in found("do you?", "mira", False)) == offered


def test_a_general_answer_needs_the_same_question(likeness):
    likeness["message"][:] = [0.2, 0.9, 0.9, 0.9, 0.8]
    answers = written.answers(HEARD, ["my hip?"], "theo")
    assert [one.text for one in answers] == ["Oh no. I hope it mends."]


def test_the_shipped_files_have_a_row_for_each_reply_in_the_same_order():
    sources = [reply for part in written.PARTS for reply in dict.fromkeys(replies(part))]
    index = written._index()
    assert [line.partition("\t")[0] for line in index.lines] == [one.text for one in sources]
    assert len(index.keys) == len(sources)
    for row in (0, len(sources) // 2, len(sources) - 1):
        assert scenes.like_scene(sources[row].turns)[row] > 0.95


def test_a_reading_made_in_advance_is_the_listeners_own():
    texts = [written.kinds()["sorry"]["mira"][0], "Nobody wrote of a zither in a zeppelin."]
    texts += [line.partition("\t")[0] for line in written._index().lines[::2000]]
    (vectors, tones), (fresh_vectors, fresh_tones) = readings(texts), read_replies(texts)
    assert (vectors * fresh_vectors).sum(1).min() > 0.9
    assert np.abs(tones - fresh_tones).mean() < 0.04


def test_a_written_reply_brings_in_no_detail_that_was_never_said(found):
    assert found("my knee hurts", "mira", False) == ["Oh no! I hope it mends."]
    assert found("my hips hurt", "mira", False)[0] == "How is your poor hip?"


def test_a_life_is_only_its_starters_and_plain_replies_take_any_manner(found):
    assert found("hi", "theo", True) == ["Walter is asleep.", "Oh no. I hope it mends."]
    assert found("hi", "juno", False) == ["omg nooo", "oh no! i hope it mends"]


def test_the_likeliest_kind_comes_first_and_may_be_followed_by_a_question():
    heard = Heard(None, None, {"sorry": 0.9, "happened": 0.6, "congrats": 0.0})
    texts = [text for text, _ in written.by_kind(heard, "theo", bool, random.Random(0))]
    assert texts[0] in written.kinds()["sorry"]["theo"]
    assert texts[1] == f"{texts[0]} {texts[2]}" or texts[1].endswith("?")
    assert texts[-1] in written.kinds()["congrats"]["theo"]


@pytest.mark.parametrize(("chance", "offered"), [(0.4, False), (0.95, True)])
def test_a_risky_kind_is_offered_only_when_it_is_likely(chance, offered):
    heard = Heard(None, None, {"funny": chance, "fair": 0.1})
    first, _ = next(written.by_kind(heard, "mira", bool, random.Random(0)))
    assert (first in written.kinds()["funny"]["mira"]) == offered


def test_an_edited_fact_takes_its_part_of_the_backstory_with_it():
    facts = shipped_starters()["mira"].facts
    edited = Life("mira", [fact for fact in facts if "Biscuit" not in fact])
    assert not edited.still_true("Biscuit sleeps on my books.")
    assert edited.still_true("I have one sister, Lena.")
    about_pets = ["tell me about your cat and what he is like"]
    assert any("Biscuit" in line for line in Life("mira", facts).bearing_on(about_pets, 3))
    assert not any("Biscuit" in line for line in edited.bearing_on(about_pets, 3))


def test_a_starter_tells_more_than_the_bare_fact_but_not_of_the_users_cat():
    with trial() as chat:
        assert "ginger" in chat.say("tell me about your cat").text
        chat.say("my cat is called Pixel")
        chat.start_again()
        assert "Pixel" in chat.say("what's my cat's name?").text


def test_asking_what_it_means_gets_a_second_answer():
    with trial() as chat:
        first = chat.say("the boiler packed up this morning")
        second = chat.say("what do you mean?")
    assert second.why.kind == "second try" and first.text not in second.text


@pytest.mark.model
@pytest.mark.parametrize("manner", MANNERS)
def test_a_hand_made_persona_borrows_no_starters_life(manner):
    with trial() as chat:
        chat.persona = create_persona(chat.db, "Rook", voice=MANNERS[manner])
        chat.start_again()
        questions = ("tell me about your pets", "what did you do today?", "what's your town like?")
        said = " ".join(chat.say(text).text for text in questions).lower()
    assert not any(name in said for name in ("biscuit", "walter", "mochi", "portland", "agnes"))
