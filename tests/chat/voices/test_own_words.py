import numpy as np
import pytest

from desktop_chat.chat.app import App
from desktop_chat.chat.imitation import other_languages
from desktop_chat.chat.imitation.other_languages import foreign_history
from desktop_chat.chat.imitation.real_replies import HistoryReplies
from training.trial import Trial

HISTORY = (
    *("Kit: good night", "Oda: night night sleepyhead", ""),
    *("Kit: thanks!", "Oda: so which bus goes to the airport", ""),
    *("Kit: is it far?", "Oda: haha no clue tbh. ask Zbigniew", ""),
    *("Kit: where is it?", "Oda: no idea where the spare key went", ""),
    *("Kit: are you a bot?", "Oda: nope"),
)
RUSSIAN = (
    *("Kit: Какое у тебя хобби?", "Oda: люблю вязать", "Oda: а ещё пою", ""),
    *("Kit: Какая у тебя собака?", "Oda: рыжая такса", ""),
    *("Kit: У тебя есть машина?", "Oda: нет, только велосипед", ""),
    *("Kit: Какой у тебя пароль?", "Oda: такса тридцать", ""),
)


@pytest.fixture
def chat(persona):
    with App() as app:
        yield Trial(app, persona.name)


def test_small_talk_comes_in_the_persons_words_where_they_fit(imported, chat):
    imported(*HISTORY)
    assert chat.say("goodnight!").text == "night night sleepyhead"
    assert chat.say("good night").text != "night night sleepyhead"
    assert "airport" not in chat.say("thanks!").text
    assert "program" in chat.say("are you a bot?").text


def test_not_knowing_comes_in_the_persons_words_and_nothing_beside_them(imported, chat):
    imported(*HISTORY)
    reply = chat.say("What is the capital of Peru?")
    assert reply.text == "haha no clue tbh."
    assert "Zbigniew" not in str(reply.why)


def test_erased_sayings_are_not_said(imported, chat):
    imported(*HISTORY)
    assert "sleepyhead" in chat.say("good night").text
    chat.say('forget the word "sleepyhead"')
    chat.say("yes")
    chat.start_again()
    assert "sleepyhead" not in chat.say("good night").text


def test_another_language_is_answered_by_real_replies_in_the_historys_words(db, imported, chat):
    imported(*RUSSIAN)
    assert chat.say("а хобби у тебя какое").text == "люблю вязать"
    replies = [chat.say(text).text for text in ("Какой у тебя пароль?", "👍", "у тебя машина?")]
    assert all(map(foreign_history(db, chat.persona.id).has_every_word, replies))
    assert "такса тридцать" not in replies


def test_a_word_must_be_whole_to_count_as_the_historys(db, persona, imported):
    imported(*RUSSIAN, "Oda: 今天天气很好", encode=False)
    has_every_word = foreign_history(db, persona.id).has_every_word
    assert has_every_word("Ещё люблю велосипед! 🦊") and has_every_word("天气很好")
    assert not has_every_word("люблю велосип") and not has_every_word("天好")


def test_the_multilingual_encoder_matches_by_meaning_where_the_user_has_it(
    db, persona, imported, monkeypatch
):
    def best():
        return HistoryReplies(db).foreign_candidates(persona, "У тебя есть пёс?")[0].text

    def meanings(texts):
        return np.eye(2)[[int("пёс" in text or "собака" in text) for text in texts]]

    imported(*RUSSIAN, encode=False)
    monkeypatch.setattr(other_languages, "has_multilingual_encoder", lambda: False)
    assert best() == "нет, только велосипед"
    monkeypatch.setattr(other_languages, "has_multilingual_encoder", lambda: True)
    monkeypatch.setattr(other_languages, "_meanings", meanings)
    assert best() == "рыжая такса"
