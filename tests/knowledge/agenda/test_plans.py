"""Plans through whole turns of the real app, on a clock that the test moves."""

from datetime import datetime, timedelta

import pytest

from desktop_chat.chat.app import App
from desktop_chat.chat.user_data.folder import delete_conversation
from desktop_chat.core.settings import Settings
from desktop_chat.knowledge.erasure.mistakes import delete_own_message
from desktop_chat.store.messages.conversations import add_message, mark_message
from training.trial import Trial


class Days(Trial):
    """It begins on Monday the 1st of March."""

    def __init__(self):
        self.now = datetime(2027, 3, 1, 9)
        super().__init__(App(lambda: self.now), None)

    def on(self, day, hour=9):
        self.now = datetime(2027, 3, day, hour)
        self.start_again()

    def tell(self, text):
        """Without the cost of a reply."""
        self.now += timedelta(minutes=1)
        message = add_message(self.db, self._conversation, "user", "You", text, now=self.now)
        self.app.agenda.understand(message)
        return message

    def ask(self, text):
        self.now += timedelta(minutes=1)
        return self.say(text).text

    @property
    def timeline(self):
        return [
            (e.title, e.event.when.first.day, e.event.state) for e in self.app.agenda.timeline()
        ]


@pytest.fixture
def chat():
    days = Days()
    with days.app:
        yield days


def is_on_disk(home, word):
    return any(file.is_file() and word in file.read_bytes().lower() for file in home.rglob("*"))


def test_a_plan_is_spoken_of_from_the_day_of_asking(chat):
    chat.tell("I have a job interview on Thursday.")
    chat.on(3)
    assert chat.ask("When is my interview?").startswith("The job interview is tomorrow")
    chat.on(5)
    assert chat.ask("When was my interview?").startswith("The job interview was yesterday")


def test_plans_are_moved_cancelled_and_completed(chat):
    chat.tell("I have the dentist on Tuesday.")
    chat.tell("The concert is on Saturday.")
    chat.tell("I need to pay the rent by Friday.")
    assert "Thursday the 4th" in chat.ask("The dentist got moved to Thursday.")
    chat.tell("The concert is cancelled.")
    chat.tell("I just paid the rent.")
    assert chat.timeline == [
        ("Dentist", 4, "planned"),
        ("Concert", 6, "cancelled"),
        ("Pay the rent", 1, "done"),
    ]
    assert chat.ask("What's coming up?") == "The dentist is on Thursday the 4th."


def test_it_knows_the_date_and_what_was_said_when(chat):
    chat.tell("My neighbour keeps bees on the roof.")
    chat.on(3)
    chat.tell("The boiler is making a strange noise.")
    chat.on(5)
    assert chat.ask("What day is it?") == "It's Friday the 5th of March 2027."
    assert "boiler" in chat.ask("What did we talk about last time?")
    assert "bees" in chat.ask("What did we talk about on Monday?")


def test_hey_brings_one_follow_up_once(chat):
    chat.ask("My name is Ada.")
    chat.tell("I have an interview tomorrow.")
    chat.on(3)
    assert chat.ask("hey") == "Hello again, Ada. How did the interview go yesterday?"
    chat.on(4)
    assert chat.ask("hey").startswith("Hello again, Ada.")
    assert "interview" not in chat.app.greetings.opening(chat.persona).text


def test_the_setting_stops_follow_ups_but_not_reminders(chat):
    chat.tell("I have an interview tomorrow.")
    assert "when this app is open" in chat.ask("Remind me on Wednesday about the vet")
    chat.companion.settings = Settings(follow_ups=False)
    chat.on(4)
    reply = chat.ask("hey")
    assert "the vet" in reply and "interview" not in reply


def test_a_reminder_comes_once_and_not_before_its_time(chat):
    chat.tell("Remind me to call Mum tomorrow at 3pm.")
    chat.tell("Remind me to water the plants today.")
    assert chat.app.greetings.take_reminders() == []
    chat.on(2, hour=14)
    assert ["plants" in one for one in chat.app.greetings.take_reminders()] == [True]
    chat.on(20)
    assert ["call Mum" in one for one in chat.app.greetings.take_reminders()] == [True]
    assert chat.app.greetings.take_reminders() == []


@pytest.mark.parametrize("mark", ["danger", "wrong", "play"])
def test_a_marked_message_gives_no_event_and_is_never_quoted(chat, mark):
    message = chat.tell("I have a swimming lesson tomorrow.")
    assert chat.timeline
    mark_message(chat.db, message.id, mark)
    chat.app.agenda.understand(message)
    assert chat.timeline == []
    chat.on(2)
    assert "swimming" not in chat.ask("What did we talk about last time?")


def test_nothing_is_followed_up_after_talk_of_danger(chat):
    chat.tell("I have a party tomorrow.")
    mark_message(chat.db, chat.tell("Something grave.").id, "danger")
    chat.on(3)
    assert "party" not in chat.app.greetings.opening(chat.persona).text


def test_deleting_a_move_puts_the_plan_back(chat):
    chat.tell("I have the dentist on Tuesday.")
    delete_own_message(chat.db, chat.tell("The dentist got moved to Thursday.").id, {})
    assert chat.timeline == [("Dentist", 2, "planned")]


def test_a_deleted_message_leaves_no_event_and_no_reply_that_recites_it(chat, home):
    told = chat.tell("I have a biopsy tomorrow.")
    chat.tell("It got moved to Wednesday.")
    for question in ("hey", "What's coming up?", "What did we talk about yesterday?"):
        chat.on(2)
        assert "biopsy" in chat.ask(question)
    chat.on(4)
    greeting = chat.app.greetings.opening(chat.persona)
    assert "biopsy" in greeting.text
    started = chat.app.conversations.start(chat.persona, greeting=greeting.text)
    chat.app.greetings.given(greeting, started)
    delete_own_message(chat.db, told.id, {})
    assert chat.timeline == [] and not is_on_disk(home, b"biopsy")


def test_forgetting_in_chat_takes_the_event(chat, home):
    chat.ask("I have a biopsy on Friday.")
    chat.on(2)
    assert "biopsy" in chat.ask("What's coming up?")
    chat.ask("Forget about the biopsy.")
    chat.ask("yes")
    assert chat.timeline == [] and not is_on_disk(home, b"biopsy")


def test_an_event_goes_with_the_message_that_named_it_though_another_dated_it(chat, home):
    named = chat.turn("Remind me to book the biopsy").message
    assert "Friday the 5th" in chat.ask("on Friday")
    delete_own_message(chat.db, named.id, {})
    assert chat.timeline == [] and not is_on_disk(home, b"biopsy")


def test_a_deleted_conversation_takes_its_events(chat):
    delete_conversation(chat.db, chat.tell("I have an exam on Friday.").conversation_id)
    assert chat.timeline == []


def test_plans_told_to_an_earlier_release_count_from_when_they_were_told(chat):
    said = "I have an exam tomorrow."
    message = add_message(chat.db, 1, "user", "You", said, now=chat.now)
    chat.db["events_unread"].insert({"message_id": message.id})
    chat.on(9)
    chat.app.agenda.warm_up()
    assert chat.timeline == [("Exam", 2, "planned")]


@pytest.mark.model
def test_talk_that_only_sounds_like_plans_is_left_alone(chat):
    talk = [
        "I always feel flat on Sundays",
        "what are you up to this weekend?",
        "that song reminds me of my gran",
        "today has been such a slog",
        "we moved the sofa and now the room looks huge",
        "when did the Romans leave Britain?",
        "alright, speak tomorrow",
        "what should I make for dinner tonight?",
        "one day I'd like to see Japan",
        "it's meant to snow on Thursday",
    ]
    answers = [chat.app.agenda.answer(chat.tell(text)) for text in talk]
    assert len([*filter(None, answers), *chat.timeline]) <= 1


def test_a_plan_and_a_reminder_in_one_message_are_kept_apart(chat):
    reply = chat.ask("I have the dentist next Friday at 3pm. Remind me to call Mum tomorrow")
    assert reply.startswith("I'll remind you to call Mum tomorrow.")
    assert chat.timeline == [("Call Mum", 2, "planned"), ("Dentist", 12, "planned")]


@pytest.mark.model
@pytest.mark.parametrize("reply", ["Good luck!", "What time is it at?", "Do you mind going?"])
def test_a_slip_is_mended_whatever_came_between(chat, reply):
    chat.tell("I have the dentist on Thursday.")
    chat.hear(reply)
    chat.tell("no sorry, Tuesday")
    assert chat.timeline == [("Dentist", 2, "planned")]


def test_a_day_alone_names_its_only_plan(chat):
    chat.tell("The concert is on Saturday.")
    chat.on(2)
    assert "concert is on Saturday" in chat.ask("Are we still on for Saturday?")


@pytest.mark.model
@pytest.mark.parametrize(
    "question", ["Whose birthday did I celebrate recently?", "What am I called?"]
)
def test_questions_to_memory_are_left_to_it(chat, question):
    assert chat.app.agenda.answer(chat.tell(question)) is None


def test_a_time_in_a_long_aside_is_not_the_reminders(chat):
    aside = "would you, otherwise I know I'll feel awkward and leave it until about August"
    chat.tell(f"Remind me on Sunday at 6pm to send the invoice, {aside}.")
    assert chat.timeline == [("Send the invoice", 7, "planned")]
