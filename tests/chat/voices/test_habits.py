import json
import random
from dataclasses import asdict, replace
from statistics import fmean, median

import pytest

from desktop_chat.chat.imitation.aim import Offer, aim_at
from desktop_chat.chat.imitation.habits import Habits, asks, find_habits, has_emoji, length_of
from desktop_chat.chat.imitation.manner import (
    MANNER_FILE,
    Manner,
    find_manner,
    in_manner,
    load_manner,
    manner_from,
    save_manner,
)
from desktop_chat.chat.imitation.studying import habits_of
from desktop_chat.core import paths
from desktop_chat.core.records import SavedMessage, Why

OFFERS = [
    Offer(-0.2, "Oh no.", Why("written")),
    Offer(-0.4, "That is a lot to deal with in one week.", Why("model")),
    Offer(-0.4, "What happened?", Why("written")),
    Offer(-0.5, "I hope that it gets easier soon.", Why("written")),
    Offer(-0.6, "Is it over now?", Why("model")),
    Offer(
        -6.0, "My uncle has been selling boats to the king for twenty years or so.", Why("model")
    ),
]


def replies_by(habits, *, is_light=True):
    rng = random.Random(0)
    aims = (aim_at(habits, [], rng, is_light=is_light) for _ in range(200))
    return [next(aim.replies(OFFERS)).text for aim in aims]


def test_habits_are_counted_by_turn():
    turns = ["haha no way\nare you there?", "it is so good 🦊", "see you at 5:30", "ok then 🦊"]
    assert find_habits(turns) == Habits(4.5, 0.25, 0.25, "🦊", 0.5, "haha", 0.25)
    assert length_of("今天天气很好") > length_of("好")


@pytest.mark.parametrize(("length", "question_share"), [(3, 0.1), (14, 0.3), (6, 0.7)])
def test_replies_take_the_persons_length_and_share_of_questions(length, question_share):
    replies = replies_by(Habits(length, question_share))
    assert median(map(length_of, replies)) == pytest.approx(length, rel=0.35)
    assert fmean(map(asks, replies)) == pytest.approx(question_share, abs=0.1)
    assert not any("boats" in reply for reply in replies)


def test_runs_and_emoji_follow_the_person_but_no_emoji_is_added_to_grave_news():
    habits = Habits(12.0, run_share=1.0, emoji="🦊", emoji_share=0.5)
    assert fmean("\n" in reply for reply in replies_by(habits)) > 0.6
    assert not any("\n" in reply for reply in replies_by(replace(habits, run_share=0.0)))
    assert fmean(map(has_emoji, replies_by(habits))) == pytest.approx(0.5, abs=0.1)
    assert not any(map(has_emoji, replies_by(habits, is_light=False)))


def test_a_conversation_with_too_many_questions_gets_none_next():
    said = [SavedMessage(1, 1, "persona", "Oda", "why?", None)] * 4
    aims = [aim_at(Habits(5.0, 0.3), said, random.Random(n), is_light=True) for n in range(20)]
    assert not any(aim.asks for aim in aims)


def test_ready_made_replies_take_the_persons_spellings_and_names_keep_theirs(persona):
    save_manner(persona.id, find_manner(["Idk what u mean.", "Ya, I saw u.", "Fine."] * 20))
    text = "Yes, you like Thank You Next! I don't know where you've put www.you.com."
    typed = "Ya, u like Thank You Next. Idk where you've put www.you.com."
    assert in_manner(persona, text) == typed


def test_someone_who_uses_no_commas_or_short_forms_gets_none_but_no_keeps_its_comma(persona):
    save_manner(persona.id, find_manner(["Well I am sure that is it."] * 60))
    assert in_manner(persona, "Oh, that's odd. No, I'm fine.") == "Oh that is odd. No, I am fine."


def test_a_voice_of_an_earlier_release_gains_habits_from_its_history(db, persona, imported):
    save_manner(persona.id, Manner())
    old = {"lower_case": True, "lower_i": True, "no_full_stop": True, "no_apostrophes": False}
    (paths.persona_folder(persona.id) / MANNER_FILE).write_text(json.dumps(old))
    assert habits_of(db, persona) == Habits() and load_manner(persona.id).lower_case
    imported(*["Kit: hi", "Oda: hello there", "Oda: how are u?"] * 6, encode=False)
    assert habits_of(db, persona) == Habits(5.0, question_share=1.0, run_share=1.0)
    assert in_manner(persona, "See you!") == "see u!"


@pytest.mark.parametrize("habits", [[], {"length": float("nan")}, {"length": -1.0}, {"emoji": 3}])
def test_a_file_with_impossible_habits_is_refused(habits):
    with pytest.raises(ValueError, match="manner"):
        manner_from(asdict(Manner()) | {"habits": habits})
