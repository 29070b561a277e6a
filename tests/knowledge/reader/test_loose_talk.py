import pytest


@pytest.mark.parametrize(
    "question",
    [
        "Are we still on for Saturday?",
        "Fancy the picnic tomorrow?",
        "How do I calm down?",
        "so what should I name my cat?",
        "what's a good name for my puppy?",
        "What can I get my mum for her birthday?",
        "Guess what I did today?",
        "How was the trip?",
        "What do you think of my haircut?",
    ],
)
def test_advice_and_invitations_pass_through(talk, question):
    talk.add("I like jazz.")
    talk.say("I'm a nurse and I love figs. My cat is called Tib.")
    assert talk.say(question) is None


@pytest.mark.parametrize(
    "question", ["when's the picnic?", "did I lock the door?", "is my car red?", "who is dorian"]
)
def test_questions_about_the_users_life_get_an_honest_unknown(talk, question):
    assert "don't know" in talk.say(question)


@pytest.mark.parametrize(
    "text",
    [
        "im skint",
        "im tierd",
        "this is Sparta",
        "this is ridiculous",
        "i live on coffee",
        "i live in hope",
        "i live in fear of my inbox",
        "im a nervous driver",
        "i dont hate jazz",
        "i got fired once in 2009",
    ],
)
def test_figures_of_speech_replace_no_fact(talk, text):
    talk.say("im Ravi, a nurse. i live in Oslo")
    before = talk.triples()
    talk.say(text)
    assert {t for t in talk.triples() if t[1] not in (None, "is_a", "did")} == before


@pytest.mark.parametrize("shrug", ["idk", "Dunno", "lmao"])
def test_a_shrug_is_no_answer(talk, shrug):
    talk.hear("Where do you live?")
    talk.say(shrug)
    assert not talk.facts()


@pytest.mark.parametrize(
    ("told", "question", "expected"),
    [
        (["me and my wife Anouk live in Ghent"], "whats my wifes name", "Anouk"),
        (["me and my wife Anouk live in Ghent"], "whats my name", "don't know"),
        (["my husband and i are both teachers"], "what does my husband do", "is a teacher"),
        (["my cat sleeps in the kitchen"], "whats my cat called", "don't know"),
        (["my cat socks is 3"], "whats my cat called", "Socks"),
        (["im tomas and i live in york"], "whats my name", "Tomas"),
        (["hello"], "what should I call you?", "Ada"),
        (["IM GRETA AND I LIVE IN ULM"], "whats my name", "Greta"),
        (["my boyfriend is Max", "we broke up"], "who is Max?", "was your boyfriend"),
        (["my wife is Ann", "my band split up"], "who is Ann?", "is your wife"),
        (["i have a cat called Tib", "Tib died last night"], "do i have a cat", "used to"),
        (["my son is Leo", "Leo put down his toys"], "do i have a son", "Yes"),
        (["im a nurse", "i got fired"], "whats my job", "got fired"),
        (["my password is tulip77", "i changed it to rose88"], "whats my password", "rose88"),
    ],
)
def test_loosely_told(talk, told, question, expected):
    for text in told:
        talk.say(text)
    assert expected in talk.say(question)


def test_a_mistyped_request_to_forget_asks_first_and_takes_only_a_yes(talk):
    talk.say("i live at 9 Quarry Lane")
    assert "Quarry" in talk.say("pls forget my adress")
    assert "Quarry" in talk.say("whats my address")
    assert talk.facts("Quarry")
    talk.say("pls forget my adress")
    talk.say("yes")
    assert not talk.facts("Quarry")


@pytest.mark.parametrize(
    ("text", "name"),
    [("im shook", None), ("im chillin", None), ("im robin", "Robin"), ("im Drew", "Drew")],
)
def test_a_slang_participle_is_no_introduction(talk, text, name):
    talk.say(text)
    assert [t[2] for t in talk.triples() if t[1] == "name"] == [name] * bool(name)


def test_forgetting_a_birthday_asks_nothing(talk):
    assert "don't know" not in (talk.say("I forgot my mom's birthday") or "")
    assert "don't know" in talk.say("I forgot, when is my mom's birthday?")
