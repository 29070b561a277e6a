from dataclasses import replace

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QWidget

from benchmarks.window_driver import write_export
from desktop_chat.chat.voices.job import VoiceJob
from desktop_chat.core import paths
from desktop_chat.ui.kit.theme import colour
from desktop_chat.ui.kit.widgets import Button
from desktop_chat.ui.persona_view import CHAT, MEMORY, PROFILE, REPLIES
from desktop_chat.ui.wizard.wizard import PEOPLE, RESULT


def press(ui, within, caption):
    buttons = within.findChildren(Button)
    (button,) = (one for one in buttons if one.isVisible() and one.accessibleName() == caption)
    button.click()
    ui.settle()


def drop(ui, target, url):
    """Drag as a file manager does, proposing a move. Returns the action agreed, if any."""
    data = QMimeData()
    data.setUrls([url])
    where = target.mapTo(ui.window, target.rect().center()).toPointF()
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(
            where, actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
        )
        QApplication.sendEvent(ui.window.windowHandle(), event)
        if not event.isAccepted():
            return None
    ui.settle()
    return event.dropAction()


def test_an_export_dropped_anywhere_opens_in_the_wizard(ui, tmp_path):
    window = ui.window
    export = QUrl.fromLocalFile(write_export(tmp_path / "Rosa's chat #1.txt", 5))
    assert drop(ui, ui.chat.history, QUrl("mailto:sam")) is None
    for tab in (CHAT, MEMORY, REPLIES, PROFILE):
        window.show_tab(tab)
        ui.settle()
        assert not [
            one for one in window.findChildren(QWidget) if one.acceptDrops() and one.isVisible()
        ]
    for target in (ui.chat.composer.field, window.sidebar.search):
        window.show_tab(CHAT)
        assert drop(ui, target, export) == Qt.DropAction.CopyAction
        assert window.wizard.isVisible()
        assert window.wizard.step == PEOPLE
        assert {row.title for row in window.wizard.people.speakers.rows} == {"Rosa", "Sam"}


def test_moving_the_data_folder_keeps_everything(launch, home, tmp_path):
    def move_to(folder):
        folder.mkdir()
        ui.menu("File", "Settings")
        press(ui, ui.dialog, "Move…")
        ui.pick_file(folder)

    ui = launch()
    ui.say("I live in Bergen")
    before = ui.messages
    ui.chat.composer.field.insertPlainText("half a thought")
    move_to(home / "inside")
    assert "already in the data folder" in ui.banner
    move_to(target := tmp_path / "my data")
    assert str(target) in ui.banner
    assert ui.messages == before

    ui = launch()
    assert paths.data_folder() == target
    assert {entry.name for entry in home.iterdir()} == {"moved-to.txt", "inside"}
    assert ui.messages == before
    assert ui.chat.composer.field.toPlainText() == "half a thought"
    ui.chat.composer.field.clear()
    assert "Bergen" in ui.say("Where do I live?").text


def test_resume_then_train_again_then_go_back(ui, tmp_path, monkeypatch):
    def open_profile():
        ui.click_row(ui.window.sidebar.personas, "Rosa")
        ui.window.show_tab(PROFILE)
        ui.settle()
        return ui.window.view.page

    def finish():
        ui.wait_until(lambda: not wizard.running)
        assert wizard.step == RESULT, wizard.progress.advice.text()
        press(ui, wizard, "Start chatting")

    monkeypatch.setattr(
        "desktop_chat.ui.wizard.training.VoiceJob",
        lambda request: VoiceJob(replace(request, max_seconds=3)),
    )
    ui.choose_export(write_export(tmp_path / "chat.txt", 40))
    ui.start_learning()
    wizard = ui.window.wizard
    ui.wait_until(lambda: any(paths.data_folder().glob("personas/*/unfinished")))
    press(ui, wizard, "Stop")
    ui.wait_until(lambda: not wizard.running)
    ui.settle()

    profile = open_profile()
    assert "Not trained yet" in profile.version.text()
    press(ui, profile, "Resume training")
    press(ui, open_profile(), "Resume training")
    assert wizard.isVisible()
    assert not ui.banner
    finish()
    assert "Version 1 is in use" in open_profile().version.text()
    assert not profile.resume.isVisible()
    assert not profile.switch.isVisible()

    press(ui, profile, "Train again…")
    ui.dialog.findChild(QCheckBox).click()
    ui.confirm()
    assert wizard.request.include_chats
    finish()
    assert "Version 2 is in use" in open_profile().version.text()

    press(ui, profile, "Go back to version 1")
    assert "Version 1 is in use" in profile.version.text()
    ui.window.show_tab(CHAT)
    assert ui.say("I had a rough day").sender == "Rosa"
    press(ui, open_profile(), "Return to version 2")
    assert "Version 2 is in use" in profile.version.text()


def test_a_new_look_reaches_what_shows_now_and_the_rest_when_shown(ui):
    def assert_all_restyled():
        ui.settle()
        labels = [one for one in ui.window.findChildren(QLabel) if one.isVisible()]
        inks = {one.palette().color(one.foregroundRole()).name() for one in labels}
        assert inks
        assert inks <= {colour(name).name() for name in ("text", "muted", "accent_text")}

    ui.window.open_wizard()
    ui.window.show_tab(PROFILE)
    hidden = ui.window.view.page.name
    usual = hidden.font().pointSizeF()
    ui.window.show_tab(CHAT)
    ui.menu("File", "Settings")
    ui.window.services.set_look(theme="dark", text_percent=130)
    assert_all_restyled()
    ui.dialog.close()
    assert hidden.font().pointSizeF() == usual
    ui.window.show_tab(PROFILE)
    assert hidden.font().pointSizeF() > usual
    assert_all_restyled()
    ui.window.open_wizard()
    assert_all_restyled()
