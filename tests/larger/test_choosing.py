"""Choosing the larger model in the real window."""

import pytest
from PySide6.QtWidgets import QSlider

from benchmarks.window_driver import Driver
from desktop_chat.core.settings import load_settings
from desktop_chat.models.larger.downloading import downloaded_file
from desktop_chat.ui.larger.panel import LargerPanel

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)


@pytest.fixture
def ui(qapp, publisher):
    driver = Driver()
    driver.settle()
    yield driver
    driver.quit()


def test_the_welcome_page_downloads_it_and_settings_removes_it(ui, publisher):
    offer = ui.chat.welcome.offer
    panel = offer.findChild(LargerPanel)
    assert "1.1 GB" in panel.status.text()
    publisher.breaks_at = 200_000
    panel.get.click()
    ui.wait_until(panel.problem.text)
    assert panel.get.text() == "Resume download"
    publisher.breaks_at = None
    panel.get.click()
    ui.wait_until(offer.isHidden)
    assert load_settings().larger_model_file == downloaded_file()

    ui.menu("File", "Settings")
    ui.dialog.findChild(QSlider).setValue(2)
    ui.settle()
    assert load_settings().larger_model
    panel = ui.dialog.findChild(LargerPanel)
    for button in (panel.turn_off, panel.remove):
        button.click()
        ui.settle()
    assert not load_settings().larger_model and not downloaded_file().exists()


def test_a_file_that_will_not_do_is_named(ui, tmp_path):
    panel, file = ui.chat.welcome.offer.findChild(LargerPanel), tmp_path / "mine.gguf"
    for content in (b"<html>", b"GGUF, cut short"):
        file.write_bytes(content)
        panel.pick.click()
        ui.pick_file(file)
        assert ("not a GGUF file" in panel.problem.text()) == (content == b"<html>")
    assert ui.say("The bus was late again").why.source != "larger"
    assert "mine.gguf could not be loaded" in ui.banner
