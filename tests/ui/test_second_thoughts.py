"""Editing, tries, thumbs, role-play and folded notes, through the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.store.facts import known_to
from desktop_chat.ui.conversation.entries import Fold, Note
from tests.ui.conftest import files_holding


def mine(ui):
    return [message for message in ui.messages if message.role == "user"]


def believed(db):
    facts = known_to(db, find_persona(db, None).id)
    return " ".join(fact.text for fact in facts if fact.current and fact.persona_id is None)


def test_my_last_message_is_sent_again_and_what_it_taught_goes(ui, db, home):
    ui.say("I live in Tromsdalen")
    ui.edit("I live in Graz")
    assert [message.text for message in mine(ui)] == ["I live in Graz"]
    assert ui.messages[-1].why
    assert "Graz" in believed(db)
    assert not files_holding(home, "tromsdalen")


def test_an_earlier_message_is_reworded_in_place_and_does_not_outrank_later_ones(ui, db, home):
    ui.say("I live in Tromsdalen. I work as a nurse.")
    ui.say("We've moved to Graz")
    ui.edit("I live in Oslo. I work as a plumber.", mine(ui)[0])
    assert [message.text[:14] for message in mine(ui)] == ["I live in Oslo", "We've moved to"]
    known = believed(db)
    assert "plumber" in known and "Graz" in known
    assert "nurse" not in known and "Oslo" not in known
    assert not files_holding(home, "tromsdalen")


def test_tries_and_their_thumbs_outlast_a_restart(launch):
    ui = launch()
    tries = [ui.say("I had a long walk today").text]
    ui.chat.history.buttons["Bad reply"].click()
    for _ in range(2):
        ui.menu("Conversation", "Try again")
        tries.append(ui.messages[-1].text)
    assert len(set(tries)) == 3
    ui = launch()
    tools = ui.chat.history.tools
    assert not tools.buttons["Bad reply"].isChecked()
    assert not tools.buttons["Later try"].isEnabled()
    for caption, number in (("Earlier", 2), ("Earlier", 1), ("Earlier", 1), ("Later", 2)):
        ui.menu("Conversation", f"{caption} try")
        assert (ui.messages[-1].text, tools.count.text()) == (tries[number - 1], f"{number}/3")
        assert tools.buttons["Bad reply"].isChecked() == (number == 1)


def test_a_second_click_takes_a_thumb_back(ui, db):
    ui.say("I had a long walk today")
    for count in (1, 0):
        ui.chat.history.buttons["Good reply"].click()
        ui.settle()
        assert db.table("ratings").count == count


def test_nothing_said_in_role_play_is_believed(launch, db):
    ui = launch()
    ui.chat.modes.play.click()
    ui.say("I live on a pirate ship")
    ui = launch()
    assert ui.chat.modes.play.isChecked()
    ui.say("I work as a smuggler")
    assert {message.mark for message in ui.messages[1:]} == {"play"}
    ui.menu("Conversation", "Role-play")
    ui.edit("I work as a gunner")
    assert not believed(db)
    ui.say("I live in Graz")
    assert "Graz" in believed(db)


def test_several_notes_fold_into_one(ui, db):
    def shown(kind):
        return [(n, entry) for n, entry in enumerate(history.entries) if isinstance(entry, kind)]

    def press(number):
        history.setCurrentIndex(history.spoken.index(number))
        QTest.keyClick(history, Qt.Key.Key_Return)
        ui.settle()

    history = ui.chat.history
    ui.say("I live in Graz. I work as a nurse.")
    ((number, fold),) = shown(Fold)
    assert not [note for _, note in shown(Note) if note.mine]
    press(number)
    assert [note for _, note in shown(Note) if note.mine] == list(fold.notes)
    press(next(number for number, note in shown(Note) if "Graz" in note.text))
    assert "nurse" in believed(db) and "Graz" not in believed(db)
