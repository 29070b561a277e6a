from desktop_chat.ui.persona_view import MEMORY
from tests.ui.conftest import files_holding


def contents(home):
    return {file: file.read_bytes() for file in home.rglob("*.sqlite*")}


def test_no_file_changes_while_it_is_open_so_a_kill_keeps_nothing(ui, home):
    ui.say("I live in Graz")
    before = contents(home)
    ui.menu("Conversation", "New private conversation")
    assert "Graz" in ui.say("Where do I live?").text
    ui.say("I have a dog called Zorblatt")
    ui.menu("Conversation", "Try again")
    ui.menu("Conversation", "Earlier try")
    ui.menu("Conversation", "Good reply")
    ui.edit("I have a cat called Zorblatt")
    assert "Zorblatt" in ui.say("What is my cat called?").text
    ui.say("Remind me to feed Zorblatt tomorrow")
    assert "private" in ui.say("Forget where I live").text
    ui.chat.composer.set_text("more on Zorblatt")
    ui.window.services.save_now()
    ui.settle()
    assert contents(home) == before
    assert not files_holding(home, "zorblatt")


def test_it_waits_in_the_sidebar_until_it_is_closed(ui):
    sidebar = ui.window.sidebar
    ui.menu("Conversation", "New private conversation")
    ui.say("I have a dog called Zorblatt")
    ui.chat.composer.set_text("unsent")
    ui.click_row(sidebar.personas, "Theo")
    assert "Zorblatt" not in ui.say("What is my dog called?").text
    ui.click_row(sidebar.personas, "Mira")
    assert (len(ui.messages), ui.chat.composer.field.text()) == (2, "unsent")
    ui.chat.close_private.click()
    ui.settle()
    assert not sidebar.conversations.rows
    assert ui.chat.welcome.isVisible()
    ui.menu("Conversation", "New private conversation")
    assert (ui.messages, ui.chat.composer.field.text()) == ((), "")
    assert "Zorblatt" not in ui.say("What is my dog called?").text


def test_what_is_erased_meanwhile_is_not_known_there(ui):
    ui.say("I live in Tromsdalen")
    ui.menu("Conversation", "New private conversation")
    ui.say("Good morning")
    ui.window.show_tab(MEMORY)
    ui.settle()
    ui.window.view.page.details.erase.click()
    ui.settle()
    ui.confirm()
    assert "Tromsdalen" not in ui.say("Where do I live?").text
    assert ui.messages[0].text == "Good morning"
