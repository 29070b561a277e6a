import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from benchmarks.window_driver import write_export
from desktop_chat.chat.voices.pipeline import learn_voice
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core.records import MAX_MESSAGE_CHARACTERS


@pytest.fixture
def learn(tmp_path):
    """Import Rosa, who writes in lower case, without training."""
    export = write_export(tmp_path / "chat.txt", 30)
    return lambda me: learn_voice(
        VoiceRequest((export,), ("Rosa",), (me,), max_seconds=0), lambda progress: None
    )


def test_a_pasted_message_gets_three_drafts_to_copy_and_nothing_is_saved(learn, launch, db):
    learn(me="Rosa")
    ui, saved = launch(), db["messages"].count
    ui.window.sidebar.draft.click()
    page = ui.window.drafts
    assert not page.write.isEnabled()
    page.message.setPlainText("I finally got the keys to the <b>new flat</b>!")
    page.write.click()
    ui.settle()
    drafts = [card.words.text() for card in page.cards]
    assert len(set(drafts)) == 3
    QTest.mouseClick(page.cards[1].copy, Qt.MouseButton.LeftButton)
    assert QGuiApplication.clipboard().text() == drafts[1]
    assert db["messages"].count == saved

    page.write.click()
    page.message.setPlainText("x" * (MAX_MESSAGE_CHARACTERS + 1))
    ui.settle()
    assert page.cards == [], "drafts for the message before are not shown"
    page.write.click()
    ui.settle()
    assert "limit" in page.note.text()


def test_my_voice_is_no_imitation_and_the_chips_are_in_its_style(learn, launch):
    learn(me="Rosa")
    ui = launch()
    ui.say("Good morning")
    chips = [chip.text() for chip in ui.chat.composer.chips.buttons]
    assert chips and all(chip[0].islower() or chip[0] == "I" for chip in chips)
    ui.click_row(ui.window.sidebar.personas, "Rosa")
    row = ui.window.sidebar.personas.rows[-1]
    assert row.badge == ui.window.view.imitation.text() == "Your voice"
    assert "imitation" not in row.detail


def test_with_only_a_friends_voice_the_page_offers_to_learn_mine(learn, launch):
    learn(me="Sam")
    ui = launch()
    assert ui.window.sidebar.personas.rows[-1].badge == "Imitation"
    assert not ui.window.sidebar.draft.isVisible()
    ui.menu("Persona", "Draft a reply")
    assert not ui.window.drafts.message.isVisible()
    ui.window.drafts.learn.click()
    assert ui.window.wizard.isVisible()
