from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_chat.ui.actions.forgetting import FurtherMentions
from desktop_chat.ui.persona_view import MEMORY


def memory_of(ui, *told):
    for text in told:
        ui.say(text)
    ui.window.show_tab(MEMORY)
    ui.settle()
    return ui.window.view.page


def mine(ui):
    return [message.text for message in ui.messages if message.role == "user"]


def test_erase_lists_further_matches_and_changes_only_those_ticked(ui):
    memory = memory_of(ui, "is tea good for you?", "when is tea time?", "I like tea")
    memory.details.erase.click()
    ui.settle()
    further = ui.dialog.findChild(FurtherMentions)
    (item,) = further.findItems("good for you", Qt.MatchFlag.MatchContains)
    item.setCheckState(Qt.CheckState.Checked)
    ui.confirm()
    assert mine(ui) == ["is [erased] good for you?", "when is tea time?", "[erased]"]


def test_this_is_wrong_drops_the_fact_and_leaves_the_message(ui):
    memory = memory_of(ui, "I live in Graz")
    memory.details.wrong.click()
    ui.settle()
    assert not [row for row in memory.facts.rows if "Graz" in row.title]
    assert mine(ui) == ["I live in Graz"]


def test_my_message_can_be_deleted_with_what_it_taught(ui):
    ui.say("I live in Graz")
    history = ui.chat.history
    history.reveal(ui.messages[-2].id)
    QTest.keyClick(history, Qt.Key.Key_Delete)
    ui.confirm()
    assert mine(ui) == []
    assert "Graz" not in ui.say("Where do I live?").text
