import random
from datetime import datetime

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import USER
from desktop_chat.knowledge.graph.entities import Entity
from desktop_chat.knowledge.reader.claims import triple
from desktop_chat.knowledge.reader.values import WHICHEVER
from desktop_chat.knowledge.updates.settling import Telling, settle
from desktop_chat.store.messages import conversations

ME = Entity(None, USER, "I")


@pytest.mark.parametrize(
    ("told", "question", "answer"),
    [
        (["hi im Noor, 29, got a cat called Miso"], "how old am I?", "29"),
        (["hi im Noor, 29, got a cat called Miso"], "whats my name", "Noor"),
        (["I'm a paralegal"], "what do I do for work?", "a paralegal"),
        (["the boiler code is on the fridge"], "where's the boiler code?", "on the fridge"),
        (["I lent my drill to Sam"], "who has my drill?", "your drill to Sam"),
        (["My aunt Bea is a vet. She lives in Leeds."], "where does my aunt live?", "Leeds"),
        (["My aunt Bea is a vet. She lives in Leeds."], "who is Bea?", "your aunt"),
        (["my aunt Bea lives in Leeds", "no wait, Bea's in York"], "where does Bea live?", "York"),
        (["Bea is a vet", "Bea is my aunt"], "what does my aunt do?", "a vet"),
        (["I live in Porto", "we've moved to Graz"], "where did I live before?", "Porto"),
        (["I'm 29", "oops I meant 30"], "how old am I?", "30"),
        (["I have a beagle, Rex"], "my dog's name?", "Rex"),
        (["I have a beagle, Rex", "I have a cat too"], "what pets do I have?", "Rex and a cat"),
        (["A wug is a bird. Zed is a wug."], "is Zed an animal?", "Yes"),
        (["I live in Porto"], "do I live in Portugal?", "Yes"),
        (["the key is under the mat", "I moved the key to the shed"], "where's the key?", "shed"),
    ],
)
def test_what_was_told_is_answered(talk, told, question, answer):
    for text in told:
        talk.say(text)
    assert answer in talk.say(question)


@pytest.mark.parametrize(
    "text",
    [
        "I wish I lived in Paris",
        "if I were a pilot I'd live in Dubai",
        "should I get a dog?",
        'my friend said "I live in Rome. I am a chef."',
        "I'm so tired",
    ],
)
def test_what_is_no_fact_is_not_stored(talk, text):
    talk.say(text)
    assert talk.facts() == []


@pytest.mark.parametrize(
    ("told", "question", "nearest"),
    [
        ("my brother is called Finn", "what's my sister called?", "Finn"),
        ("the wifi password is otter55", "what's my email password?", "otter55"),
        ("my sister bought a boat", "what did I buy?", "boat"),
        ("my car is red", "where is my car?", "red"),
    ],
)
def test_the_nearest_fact_is_no_answer(talk, told, question, nearest):
    talk.say(told)
    reply = talk.say(question)
    assert "don't know" in reply
    assert nearest not in reply


@pytest.mark.parametrize("text", ["how are you?", "what should I eat?", "am I boring?"])
def test_ordinary_questions_are_left_to_the_reply_model(talk, text):
    assert talk.say(text) is None


def test_an_answer_to_its_own_question_is_a_fact(talk):
    talk.hear("Where do you live?")
    talk.say("Porto")
    talk.hear("And how old are you?")
    talk.say("not telling")
    assert talk.triples() == {("user", "home", "Porto")}


def test_going_off_one_thing_keeps_other_likes(talk):
    talk.say("I like coffee and jazz")
    talk.say("I'm off coffee now")
    assert [change.kind for change in talk.changes] == ["retired"]
    assert talk.triples() == {("user", "likes", "jazz")}


def test_two_sisters_stay_apart(talk):
    talk.say("my sister Anna lives in Hull")
    talk.say("my sister Mia lives in Bath")
    assert {("Anna", "home", "Hull"), ("Mia", "home", "Bath")} <= talk.triples()


@pytest.mark.parametrize(
    ("first", "second"),
    [("my cousin Tom", "my neighbour Tom"), ("my friend Sam Okoye", "my friend Sam Lindt")],
)
def test_two_people_can_share_a_name(talk, first, second):
    talk.say(f"{first} lives in Hull")
    talk.say(f"{second} lives in Bath")
    homes = [fact for fact in talk.facts() if fact.relation == "home" and fact.current]
    assert len({fact.node for fact in homes}) == 2


def test_one_person_can_have_several_names(talk):
    talk.say("my sister is called Katherine")
    talk.say("everyone calls her Kit")
    talk.say("Kit lives in Perth")
    talk.say("Katherine is 40")
    told = {f.value for f in talk.facts() if f.current and f.node == "user/sister"}
    assert told == {"Katherine", "Kit", "Perth", "40"}


def test_a_habit_is_said_in_the_right_person_and_can_be_given_up(talk):
    talk.say("I smoke")
    talk.say("my dad collects stamps")
    assert {"I smoke.", "My dad collects stamps."} <= {fact.text for fact in talk.facts()}
    talk.say("I quit smoking")
    assert "used to smoke" in talk.say("do I smoke?")


def test_a_replacement_is_noted_kept_as_history_and_undone(talk):
    talk.say("I live in Porto")
    talk.say("we've moved to Graz")
    (change,) = talk.changes
    assert change.note == "Updated: I live in Graz. Was: I live in Porto."
    assert [fact.value for fact in talk.knowledge.history(change.fact.id)] == ["Porto", "Graz"]
    assert talk.knowledge.source(change.fact.id).text == "we've moved to Graz"
    talk.knowledge.undo(change)
    assert talk.triples() == {("user", "home", "Porto")}


def test_a_typed_fact_wins_until_it_is_edited(talk):
    (added,) = talk.add("I live in Bergen", about="user")
    talk.say("I live in Oslo")
    assert [change.kind for change in talk.changes] == ["kept"]
    talk.knowledge.edit_fact(talk.persona, added.fact.id, "I live in Tromsø")
    assert talk.triples() == {("user", "home", "Tromsø")}


def test_a_refused_edit_loses_nothing(talk):
    (added,) = talk.add("I live in Bergen", about="user")
    with pytest.raises(UserError, match="needs some words"):
        talk.knowledge.edit_fact(talk.persona, added.fact.id, " ... ")
    assert talk.triples() == {("user", "home", "Bergen")}


def test_something_relevant_is_brought_up_now_and_then(talk):
    talk.say("I play the cello")
    later = conversations.start_conversation(talk.db, talk.persona.id).id
    message = conversations.add_message(talk.db, later, "user", "Me", "that cello concert was fun")
    knowledge = talk.knowledge
    knowledge.understand(talk.persona, message, [])
    offers = [knowledge.bring_up(talk.persona, message, [], random.Random(n)) for n in range(20)]
    assert None in offers
    assert {offer.why.evidence for offer in offers if offer} == {("I play the cello.",)}


def test_a_birthday_gets_its_date(talk):
    (change,) = settle(
        talk.db,
        [triple(ME, "birthday", "tomorrow")],
        Telling("chat", "My birthday is tomorrow.", datetime(2020, 2, 28)),
    )
    assert change.fact.text == "My birthday is 29 February."


def _tell(talk, *claims):
    return settle(talk.db, claims, Telling("chat", "", datetime(2020, 1, 1)))


def test_giving_a_thing_up_ends_the_habit_and_no_other(talk):
    _tell(talk, triple(ME, "does", "drink coffee all day"), triple(ME, "does", "keep bees"))
    _tell(talk, triple(ME, "studies", WHICHEVER, mode="past"))
    assert len(talk.triples()) == 2
    _tell(talk, triple(ME, "likes", "coffee", mode="past"))
    assert talk.triples() == {("user", "does", "keep bees")}


def test_the_end_of_a_job_ends_its_workplace(talk):
    _tell(talk, triple(ME, "job", "a cook"), triple(ME, "employer", "Nando's"))
    _tell(talk, triple(ME, "job", WHICHEVER, mode="past"))
    assert not talk.triples()


def test_the_note_says_when_a_fact_is_past(talk):
    (change,) = _tell(talk, triple(ME, "home", "Madrid", mode="past"))
    assert change.note == "Remembered, as past: I live in Madrid."


def test_a_childhood_pet_does_not_rename_the_present_one(talk):
    talk.say("I have a cat called Soot.")
    talk.say("As a child I had a cat named Marmalade.")
    answer = talk.say("What is my cat called?")
    assert "Soot" in answer
    assert "Marmalade" not in answer


def test_namesakes_are_told_apart_by_how_they_are_described(talk):
    talk.say("My colleague Mike loves sushi.")
    talk.say("My uncle Mike loves brisket.")
    assert "sushi" in talk.say("What food does Mike from work love?")
    assert "brisket" in talk.say("What food does Mike love?")


@pytest.mark.model
def test_speaking_to_the_persona_by_name_does_not_name_me(talk):
    for text in ("I'm back Ada", "night Ada", "its me again Ada", "hey ada im home"):
        talk.say(text)
    assert not talk.facts("name")
    talk.say("my name is Ada")
    assert ("user", "name", "Ada") in talk.triples()
