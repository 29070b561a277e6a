import json
import stat

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from benchmarks.window_driver import fill_conversation, pause
from desktop_chat.core.records import SavedMessage, Why
from desktop_chat.ui.conversation.attention import AttentionGrid
from desktop_chat.ui.conversation.entries import Note
from desktop_chat.ui.conversation.stretch import MOST_KEPT
from desktop_chat.ui.conversation.why import why_dialog
from desktop_chat.ui.preferences import Preferences, load_preferences

ENTER = Qt.Key.Key_Return


def test_shift_enter_breaks_the_line_and_enter_while_composing_does_not_send(ui, qapp):
    field = ui.chat.composer.field
    QTest.keyClicks(field, "one")
    QTest.keyClick(field, ENTER, Qt.KeyboardModifier.ShiftModifier)
    qapp.sendEvent(field, QInputMethodEvent("にほん", []))
    QTest.keyClick(field, ENTER)
    ui.settle()
    assert not ui.messages
    committed = QInputMethodEvent()
    committed.setCommitString("日本")
    qapp.sendEvent(field, committed)
    QTest.keyClick(field, ENTER)
    ui.settle()
    assert ui.messages[-2].text == "one\n日本"
    assert field.text() == ""


def test_markup_emoji_and_right_to_left_text_stay_as_typed(ui):
    typed = "<b>hi</b> &amp; 👩‍👩‍👧\u00a0שלום"
    ui.chat.explain(ui.say(typed))
    assert ui.messages[-2].text == typed
    assert f"You: {typed}" in ui.chat.history.spoken.stringList()
    guessing = [
        one.text()
        for one in ui.window.findChildren(QLabel)
        if one.text() and one.textFormat() != Qt.TextFormat.PlainText
    ]
    assert not guessing


def test_an_overlong_message_is_refused_and_the_draft_outlives_a_restart(launch, home):
    ui = launch()
    ui.chat.composer.set_text("x" * 20_001)
    QTest.keyClick(ui.chat.composer.field, ENTER)
    ui.settle()
    assert "20,000" in ui.banner
    assert not ui.messages
    ui.window.resize(780, 560)
    ui = launch()
    assert ui.chat.composer.field.text() == "x" * 20_001
    assert ui.window.size().toTuple() == (780, 560)
    assert stat.S_IMODE((home / "window.json").stat().st_mode) == 0o600


def test_each_persona_keeps_its_own_draft(ui):
    ui.chat.composer.set_text("for Mira")
    ui.click_row(ui.window.sidebar.personas, "Theo")
    assert ui.chat.composer.field.text() == ""
    ui.click_row(ui.window.sidebar.personas, "Mira")
    assert ui.chat.composer.field.text() == "for Mira"


def test_a_reply_goes_to_its_own_conversation_when_the_user_moves_on(ui):
    ui.chat.composer.set_text("Good night")
    ui.chat.send_draft()
    ui.click_row(ui.window.sidebar.personas, "Theo")
    assert not ui.messages
    ui.click_row(ui.window.sidebar.personas, "Mira")
    assert ui.messages[-2].text == "Good night"


def test_a_failed_turn_gives_the_text_back_and_logs_none_of_it(ui, home, monkeypatch):
    def fail(self, conversation_id, text):
        raise ValueError(text)

    monkeypatch.setattr("desktop_chat.chat.turn.companion.Companion.say", fail)
    ui.say("my secret plan")
    assert ui.chat.composer.field.text() == "my secret plan"
    assert "failures.log" in ui.banner
    assert "secret" not in (home / "failures.log").read_text() + ui.banner


def test_copy_try_again_and_correct(ui):
    first = ui.say("What should we call the boat?")
    buttons = ui.chat.history.buttons
    buttons["Copy"].click()
    assert QGuiApplication.clipboard().text() == first.text
    buttons["Try again"].click()
    ui.settle()
    assert len(ui.messages) == 3
    assert ui.messages[-1].id != first.id
    buttons["Correct this reply"].click()
    QTest.keyClicks(ui.dialog.focusWidget(), "The Unsinkable II")
    ui.confirm()
    assert ui.messages[-1].text == "The Unsinkable II"
    assert ui.say("What should we call the boat?").text == "The Unsinkable II"


def test_a_chip_sends_its_text_and_leaves_the_draft(ui):
    ui.say("Hello")
    ui.chat.composer.set_text("half a thought")
    chip = ui.chat.composer.chips.buttons[0]
    text = chip.accessibleName()
    chip.click()
    ui.settle()
    assert ui.messages[-2].text == text
    assert ui.chat.composer.field.text() == "half a thought"


def test_undo_on_a_note_takes_the_fact_back(ui):
    ui.say("I live in Bergen")
    history = ui.chat.history
    number, note = next(one for one in enumerate(history.entries) if isinstance(one[1], Note))
    assert "Bergen" in note.text
    undo = history.delegate.note_boxes(history.visualRect(history.spoken.index(number)), note)[1]
    QTest.mouseClick(history.viewport(), Qt.MouseButton.LeftButton, pos=undo.center())
    ui.menu("Conversation", "New conversation")
    assert "Bergen" not in ui.say("Where do I live?").text


def test_forgetting_in_chat_clears_earlier_messages_and_notes(ui):
    ui.say("I live in Bergen")
    assert "Bergen" in ui.say("Forget where I live").text
    assert "Bergen" not in " ".join(ui.chat.history.spoken.stringList()[:-1])
    assert "Bergen" not in ui.window.sidebar.conversations.rows[0].title


def test_why_shows_each_hops_attention_for_a_story(ui):
    ui.say("Jane went to the store. Mike ran to the bedroom. Is Mike in the store?")
    ui.menu("Conversation", "Why this reply")
    grid = ui.dialog.findChild(AttentionGrid)
    assert "Hop 1" in grid.accessibleDescription()
    assert "Mike ran to the bedroom" in grid.accessibleDescription()
    assert not grid.grab().isNull()


def test_why_keeps_the_judges_confidence_to_itself(ui):
    def shown(source):
        reply = SavedMessage(1, 1, "persona", "Mira", "Hello", None, Why(source, confidence=0.73))
        return " ".join(one.text() for one in why_dialog(ui.window, reply).findChildren(QLabel))

    assert "73" in shown("taught")
    assert "73" not in shown("model")


def test_scrolling_reaches_the_start_without_a_jump_or_keeping_everything(launch, db):
    fill_conversation(db, 300)
    ui = launch()
    history = ui.chat.history
    assert ui.messages[-1].text.startswith("Message 299 ")
    while not history.stretch.at_start:
        top = ui.messages[0]
        history.verticalScrollBar().setValue(0)
        place = history.visualRect(history.spoken.index(0)).bottom()
        ui.settle()
        assert history.visualRect(history.spoken.index(ui.messages.index(top))).bottom() == place
        assert len(ui.messages) <= MOST_KEPT
    assert ui.messages[0].text.startswith("Message 0 ")
    history.to_latest.click()
    ui.settle()
    assert ui.messages[-1].text.startswith("Message 299 ")


def test_search_jumps_to_the_message(launch, db):
    fill_conversation(db, 300)
    ui = launch()
    found, history = ui.window.sidebar.found, ui.chat.history
    ui.window.sidebar.search.setText("message 123")
    ui.wait_until(lambda: found.rows)
    ui.click_row(found, found.rows[0].title)
    index = history.currentIndex()
    assert "Message 123 " in index.data()
    assert history.viewport().rect().contains(history.visualRect(index).center())


def test_rename_export_and_delete_a_conversation(ui, tmp_path, home):
    ui.say("Hello")
    ui.menu("Conversation", "Rename")
    QTest.keyClicks(ui.dialog.focusWidget(), "First steps")
    ui.confirm()
    assert ui.window.sidebar.conversations.rows[0].title == "First steps"
    ui.menu("Conversation", "Export as JSON")
    ui.pick_file(tmp_path / "talk")
    assert "Hello" in json.dumps(json.loads((tmp_path / "talk.json").read_text()))
    ui.chat.composer.set_text("unsent words")
    ui.menu("Conversation", "Delete")
    ui.confirm()
    assert not ui.window.sidebar.conversations.rows
    assert ui.chat.welcome.isVisible()
    assert "unsent" not in (home / "window.json").read_text()


def test_an_idle_window_has_no_timer_running(ui):
    ui.say("Hello")
    ui.window.services.save_now()
    ui.settle()
    pause(1)
    owners = (ui.window, ui.window.services)
    assert not [t for owner in owners for t in owner.findChildren(QTimer) if t.isActive()]


@pytest.mark.parametrize("spoilt", [b"{", b"[]", b'{"drafts": 3}', b'{"text_percent": 7}'])
def test_spoilt_preferences_give_the_defaults(home, spoilt):
    home.mkdir()
    (home / "window.json").write_bytes(spoilt)
    assert load_preferences() == Preferences()
