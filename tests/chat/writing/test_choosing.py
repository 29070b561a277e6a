import random

import pytest

from desktop_chat.chat.writing.candidate import Candidate
from desktop_chat.chat.writing.choosing import choose, may_say
from desktop_chat.chat.writing.evidence import gather
from desktop_chat.chat.writing.loading import writer_for
from desktop_chat.chat.writing.proofread import Proofreader, mend
from desktop_chat.chat.writing.repeats import Repetition
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.models.scorers.scores import judge

MIRA = Persona(1, "Mira", "starter", "mira", None, "", "")


def said(*texts):
    roles = ["user", "persona"]
    return [SavedMessage(n, 1, roles[n % 2], "", text, None) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    "reply",
    [
        "that sounds LOVELY",
        "Nice. Where did you go on holiday?",
        "Oh, and where did you go on holiday?",
        "I like cats and cats.",
        "I love pie. I love pie!",
        "I went to the coast!",
    ],
)
def test_a_repeat_is_not_fresh(reply):
    earlier = ["That sounds lovely.", "Where did you go on holiday?"]
    assert not Repetition(earlier, "I went to the coast").is_fresh(reply)


def test_a_new_reply_is_fresh_and_less_stale_than_a_worn_one():
    repetition = Repetition(["That sounds lovely."], "I went to the coast")
    assert repetition.is_fresh("Did you swim at the coast?")
    assert repetition.staleness("That sounds cold.") > repetition.staleness("Did you swim?")


@pytest.mark.model
def test_the_judge_mostly_prefers_the_apt_reply():
    cases = [
        (["I just won a prize!"], "Congratulations, that's wonderful!", "Oh no, I'm so sorry."),
        (["My hamster died."], "Oh no, I'm so sorry.", "Congratulations, that's wonderful!"),
        (["I'm baking a pie."], "What kind of pie is it?", "What kind of car is it?"),
        (["my knee hurts"], "I'm sorry about your knee.", "A knee knee, how lovely!"),
        (["it is snowing"], "Is it settling?", "A snowing snow, how lovely!"),
        (["exam soon", "When is it?", "dunno"], "That's all right.", "I'm sorry about the dunno."),
        (["we argued", "Oh no.", "how do i apologise?"], "Just say sorry.", "I'm glad you did."),
        (["I have a test", "How was it?", "not yet, its friday"], "Good luck!", "Well done!"),
    ]
    writer = writer_for(MIRA, "cpu")
    chances = [
        judge(gather(writer, turns, [], [Candidate(text, "sampled") for text in replies]))[:, 0]
        for turns, *replies in cases
    ]
    assert sum(apt > inapt for apt, inapt in chances) >= 6


def test_the_chosen_reply_passes_the_stores_check():
    def chosen(allows):
        messages, writer = said("I made soup today."), writer_for(MIRA, "cpu")
        return choose(writer, MIRA, messages, facts=[], allows=allows, rng=random.Random(0))

    first = chosen(bool).text
    assert chosen(lambda text: text != first).text != first
    assert chosen(lambda text: False) is None


def test_only_a_learned_person_may_swear():
    learned = Persona(2, "Sam", "learned", "own", 1, "", "")
    assert may_say(learned, "fuck, that's a shame")
    assert not may_say(MIRA, "fuck, that's a shame")


def test_a_samples_opening_sentences_are_offered_too():
    texts = writer_for(MIRA, "cpu").sample(["I lost my gloves"], [], 0)
    assert any(whole.startswith(f"{text} ") for text in texts for whole in texts)


@pytest.mark.parametrize(
    ("reply", "is_sound"),
    [
        ("I'm sorry you're peckishish.", False),
        ("Souplin sounds delicious.", False),
        ("Good to meet you, Mira.", False),
        ("Hi Mira!", False),
        ("A chips, how lovely!", False),
        ("A series, on a bus! What a mess.", True),
        ("I'm Mira, and I didn't know about Zorblat's soup.", True),
        ("omg, zorblats and marmalades are the loveliest!", True),
    ],
)
def test_a_garbled_copy_or_the_wrong_name_is_caught(reply, is_sound):
    reader = Proofreader("Mira", ["im peckish, Zorblat has soup"], writer_for(MIRA, "cpu").knows)
    assert reader.is_sound(reply) == is_sound


def test_a_copied_word_gets_its_article_and_capital():
    assert mend("soup and a apple, a one-off", capitals=True) == "Soup and an apple, a one-off"
    assert mend("iPhones!", capitals=True) == "iPhones!"
    assert mend("soup!", capitals=False) == "soup!"
