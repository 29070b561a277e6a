"""Pass rates of the shipped tagger."""

import pytest

from desktop_chat.knowledge.reader.clauses import MAX_SENTENCES, read, reading_of

pytestmark = pytest.mark.model


def values(talk):
    return " ".join(fact.value or fact.text for fact in talk.facts() if fact.current).lower()


def test_facts_are_found_in_running_talk(talk):
    told = {
        "Ha, fair enough. I've been a dental hygienist for about nine years so I see it all": "hyg",
        "not much, just walked the dog. we have a lurcher and she needs miles": "lurcher",
        "Oh I grew up in Tasmania, so cold water doesn't bother me.": "tasmania",
        "can't do Thursday, that's rehearsal. I play bassoon in the town orchestra": "bassoon",
        "honestly I love gnocchi more than any other pasta": "gnocchi",
        "Sorry for the slow reply! My brother Anselm is staying over.": "anselm",
        "yeah I'm majoring in anthropology but might switch": "anthropology",
        "That sounds lovely. I volunteer at a hospice on Sundays, it keeps me grounded.": "hospice",
        "lol no I'm allergic to walnuts": "walnuts",
        "It's a long commute since we live in Kettering now.": "kettering",
    }
    for text in told:
        talk.say(text)
    assert sum(value in values(talk) for value in told.values()) >= 8


def test_what_is_not_meant_or_does_not_last_is_not_stored(talk):
    texts = [
        "I'm Famished",
        "im knackrd",
        "I live in my dressing gown lately",
        "i'm such a goblin before noon",
        "Ich wohne seit zwei Jahren in Kassel.",
        "Je suis vraiment crevé ce soir.",
        "Could you put this into Dutch? I work as a surgeon.",
        "my neighbour forwarded this, is it dodgy? Hello, I am a banker and I live in Zurich.",
        "I just had a sandwich",
        "I'm 3 episodes from the end",
    ]
    stored = 0
    for text in texts:
        talk.say(text)
        stored += any(not change.fact.value_node for change in talk.changes)
    assert stored <= 1


def test_a_condition_is_neither_a_name_nor_an_age(talk):
    talk.say("I'm Noor")
    talk.say("I'm 34")
    for text in ("I'm Bipolar", "I'm Pregnant", "im ded", "I'm 8 weeks pregnant"):
        talk.say(text)
    assert {t[2] for t in talk.triples() if t[1] in ("name", "age")} == {"Noor", "34"}


def test_news_ends_the_fact_that_it_bears_on(talk):
    cases = [
        ("I'm a vegan", "started having chicken again this summer", True),
        ("I drive a Mazda", "we sold the Mazda to a neighbour", True),
        ("I have a ferret", "our ferret passed away on Sunday", True),
        ("I work at Aldi", "I got laid off this morning", True),
        ("I have a canoe", "took the canoe out on the lake", False),
        ("I have a nephew", "my nephew quit his job", False),
    ]
    right = 0
    for told, news, ends in cases:
        talk.say(told)
        fact = talk.changes[0].fact
        talk.say(news)
        right += talk.knowledge.fact(fact.id).current != ends
    assert right >= 4


@pytest.mark.parametrize(
    "text",
    ["", " \n ", "\u200b", "🙂" * 500, "x" * 20_000, "a.b " * 3000, "İ AM İN İZMİR", "\ud83d"],
)
def test_odd_text_is_read_without_failing(text):
    assert all(clause.text in text for clause in read(text, text))


def test_only_the_start_of_a_very_long_message_is_read():
    assert len(reading_of("I like tea. " * 200, "").clauses) == MAX_SENTENCES
