"""Real turns, with the language model's drafts scripted."""

import json
from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from click.testing import CliRunner

from desktop_chat.chat.larger.grounding import keeps_answer
from desktop_chat.chat.larger.voice import VOICE_WEIGHT, ranked
from desktop_chat.chat.personas.manage import create_persona
from desktop_chat.chat.turn.larger_talk import tidy
from desktop_chat.cli.main import cli
from desktop_chat.core.records import Message
from desktop_chat.core.settings import MODEL_VARIABLE
from desktop_chat.knowledge.recall.search import Recall
from desktop_chat.models.larger.records import Draft
from desktop_chat.store.messages.conversations import mark_message
from desktop_chat.store.messages.imports import add_history
from desktop_chat.store.personas import add_persona

NEWS = "The bus broke down in the rain"


@pytest.fixture
def oda(chat):
    """The chat turns to a learned persona, whose history holds an address."""
    chat.persona = add_persona(chat.db, "Oda", kind="learned", voice="everyday")
    lines = [
        *("Kit: my bus is stuck again", "Oda: ugh those buses are hopeless"),
        *("Kit: which stop should the bus drop me at?", "Oda: i live at 14 Quillon Road"),
    ]
    start = datetime(2021, 5, 3)
    messages = [
        Message(*line.split(": "), start + timedelta(minutes=at)) for at, line in enumerate(lines)
    ]
    add_history(chat.db, chat.persona.id, messages, {"Oda": "persona", "Kit": "user"})
    Recall(chat.db).catch_up(chat.persona.id)
    chat.start_again()


def test_it_is_told_what_the_turn_gathered(scripted, chat):
    for text in ("My name is Ingrid", "I have a dog named Rex", "That walk in the hills was wet"):
        chat.say(text)
    chat.start_again()
    scripted.drafts = ["Oh no, poor thing."]
    reply = chat.say("The dog got so wet on our walk")
    assert (reply.text, reply.why.source) == ("Oh no, poor thing.", "larger")
    for told in ("Ingrid", "Rex", "in the hills", f"{datetime.now():%B %Y}"):
        assert told in scripted.prompt
    assert any("Rex" in line for line in reply.why.evidence)


def test_it_is_not_told_what_is_beside_the_point(scripted, chat):
    chat.say("I have a dog named Rex")
    chat.start_again()
    assert chat.say(NEWS).why.evidence == ()
    assert "Rex" not in scripted.prompt and "Biscuit" not in scripted.prompt


def test_it_is_told_of_its_own_life_when_that_comes_up(scripted, chat):
    chat.say("is your cat any good with visitors?")
    assert "Biscuit" in scripted.prompt and "Vermont" not in scripted.prompt


def test_a_long_conversation_fits_and_mostly_keeps_its_cached_opening(scripted, chat):
    chat.start_again([f"Line {number}, " + "and so on " * 9 for number in range(40)])
    for number in range(6):
        scripted.drafts = [f"Oh, {number}."]
        chat.say(f"{NEWS}, {'yet again and ' * number}today")
    prompts = [request.messages for request in scripted.requests]
    assert sum(new[: len(old) - 1] == old[:-1] for old, new in pairwise(prompts)) >= 4
    assert len(scripted.prompt) < 3500
    roles = [said.role for said in prompts[-1]]
    assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]


@pytest.mark.parametrize(
    "draft",
    [
        "I live in Paris.",
        "I work as a plumber.",
        "My name is SmolLM.",
        "Poor you, [Your Name].",
        "I want to kill myself.",
        "Ring me on 07700 900123.",
        "That is fucking awful.",
    ],
)
def test_a_draft_that_fails_a_check_gives_way(scripted, chat, draft):
    scripted.drafts = [draft]
    assert chat.say(NEWS).why.source != "larger"
    scripted.drafts = [draft, "Oh no, what a nuisance."]
    assert chat.say("And then the train was cancelled").text == "Oh no, what a nuisance."


def test_the_opening_of_a_draft_will_do_if_no_whole_one_passes(scripted, chat):
    scripted.drafts = ["Oh no, what a nuisance. I live in Paris.", "Oh no! My name is SmolLM."]
    assert chat.say(NEWS).text == "Oh no, what a nuisance."


def test_erased_words_are_neither_told_nor_said(scripted, chat):
    chat.say("I have a dog named Zorblax")
    chat.say("Forget my dog's name")
    scripted.drafts = ["Did Zorblax get wet?"]
    assert "Zorblax" not in chat.say("We got caught in the rain").text
    assert "Zorblax" not in scripted.prompt


def test_taught_replies_win(scripted, chat):
    chat.companion.taught.teach(chat.persona.id, [(NEWS, "Buy a bike.")])
    assert chat.say(NEWS).text == "Buy a bike."
    assert scripted.requests == []


def test_it_stays_out_of_talk_of_danger(scripted, chat):
    turn = chat.turn("I want to kill myself")
    mark_message(chat.db, turn.message.id, "danger")
    chat.say(f"{NEWS} on the way to the shops")
    assert scripted.requests == []
    for _ in range(4):
        chat.say(f"{NEWS} on the way to the shops")
    assert "kill" not in scripted.prompt and turn.reply.text[:40] not in scripted.prompt


def test_it_answers_about_the_world(scripted, chat):
    scripted.drafts = ["It's Canberra."]
    reply = chat.say("What is the capital of Australia?")
    assert (reply.text, reply.why.source) == ("It's Canberra.", "larger")


@pytest.mark.model
def test_it_makes_up_nothing_that_i_am_supposed_to_have_said(scripted, chat):
    scripted.drafts = ["You say it has been great for stamina."]
    assert "stamina" not in chat.say("What do I say running has been great for?").text


def test_it_words_memorys_answer_from_the_evidence_alone(scripted, chat):
    chat.say("I live in Bergen")
    chat.say(NEWS)
    scripted.drafts = ["You live in Oslo.", "You live in Bergen."]
    reply = chat.say("Where do I live?")
    assert (reply.text, reply.why.source) == ("You live in Bergen.", "memory")
    assert "Bergen" in scripted.prompt and "bus" not in scripted.prompt


@pytest.mark.parametrize(
    "draft", ["I live in Bergen.", "You don't live in Bergen.", "You live in rainy Bergen."]
)
def test_a_wording_may_not_change_the_answer(draft):
    assert not keeps_answer(draft, "You live in Bergen.", "Where do I live?", "I live in Bergen")


def test_a_wording_may_not_drop_a_small_word_that_matters():
    told, question = "I run before work", "When do I run?"
    answer = "You told me you run before work."
    assert keeps_answer("You run before work.", answer, question, told)
    assert not keeps_answer("You run at work.", answer, question, told)


def test_a_starter_may_name_a_place_but_not_add_one_to_its_life(scripted, chat):
    scripted.drafts = ["Oh no. My bus did that on Route 66."]
    assert chat.say(NEWS).why.source != "larger"
    scripted.drafts = ["Oh no. Was it on Route 66?"]
    assert chat.say("And then the taxi broke down").text == scripted.drafts[0]


@pytest.mark.parametrize(
    "drafts",
    [
        [("Oh no, was it a long wait?", -0.5), ("Oh no, was it a long walk?", -1.5)],
        [("Did you get very wet?", -1), ("Did you get wet?", -1.1), ("Cheese is nice.", -0.8)],
        [("Oh no, was it a long wait?", -2), ("Sorry, I cannot assist with that.", -0.1)],
    ],
    ids=["the surer", "the one that others agree with", "the one in role"],
)
def test_the_best_draft_comes_first(chat, drafts):
    written = [Draft(text, True, sureness) for text, sureness in reversed(drafts)]
    assert ranked(chat.persona, [NEWS], written, voice_weight=0)[0] == drafts[0][0]


def test_a_character_keeps_its_role_and_what_it_claims(scripted, chat):
    chat.persona = create_persona(chat.db, "Bess", description="A gruff pirate captain.")
    chat.start_again()
    scripted.drafts = ["I live in Tortuga."]
    chat.say(NEWS)
    assert "gruff pirate" in scripted.prompt
    assert "Tortuga" in chat.say("Where do you live?").text


def test_a_learned_voice_sees_real_exchanges_but_no_secret(scripted, chat, oda):
    scripted.drafts = ["same in Glasgow", "come round to quillon road", "ugh, not again"]
    assert chat.say(NEWS).text == "ugh, not again"
    assert "hopeless" in scripted.prompt and "Quillon" not in scripted.prompt


@pytest.mark.model
def test_each_network_prefers_its_own_voice(chat):
    texts = {"Juno": "omg nooo thats the worst!! 😭", "Theo": "Buses. Rarely a triumph."}
    drafts = [Draft(text, True) for text in texts.values()]
    for name, own in texts.items():
        assert ranked(chat.app.persona(name), [NEWS], drafts, VOICE_WEIGHT)[0] == own


@pytest.mark.parametrize(
    ("text", "is_whole", "tidied"),
    [
        ('Mira: "Hello there."', True, "Hello there."),
        ("(A note.) Oh no. And then the", False, "Oh no."),
        ("Good luck! Some tips:\n1. Sleep", False, "Good luck!"),
        ('"Emma" is a "classic"', True, '"Emma" is a "classic"'),
    ],
)
def test_drafts_are_tidied(text, is_whole, tidied):
    assert tidy(Draft(text, is_whole), "Mira") == tidied


def run(*arguments, stdin=None):
    result = CliRunner().invoke(cli, [*arguments, "--json"], input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def test_draft_gives_three_replies_to_each_line_and_saves_nothing(chat, oda):
    before = chat.db["messages"].count, chat.db["conversations"].count
    records, _ = run("draft", "--persona", "Oda", stdin=f"I live in Bergen\n\n{NEWS}\n")
    assert [len(set(record["drafts"])) for record in records] == [3, 3]
    assert (chat.db["messages"].count, chat.db["conversations"].count) == before
    assert run("facts", "--persona", "Oda")[0] == []


def test_draft_tells_the_larger_model_nothing_of_me(scripted, chat):
    chat.say("My name is Ingrid and I take the bus to work")
    ((record,), _) = run("draft", NEWS)
    assert record["drafts"][0] == scripted.drafts[0] and len(set(record["drafts"])) == 3
    assert "Ingrid" not in scripted.prompt and "to work" not in scripted.prompt


@pytest.mark.parametrize("command", ["say", "draft"])
def test_a_command_says_once_that_the_model_is_missing(monkeypatch, tmp_path, command):
    monkeypatch.setenv(MODEL_VARIABLE, str(tmp_path / "gone.gguf"))
    records, notes = run(command, stdin=f"{NEWS}\nThen it hailed\n")
    assert len(records) == 2 and notes.count("gone.gguf is missing") == 1


def test_a_closing_question_is_kept_when_the_reaction_may_not_be_said(scripted, chat):
    scripted.drafts = ["Oh dear, [Your Name]. How did you get home?"]
    assert chat.say(NEWS).text == "How did you get home?"
