from benchmarks.window_driver import write_export
from desktop_chat.chat.voices.records import Finished, Portrait
from desktop_chat.ui.wizard.wizard import FILES, RESULT

PORTRAIT = Portrait(1, "word", 0.25, ("lush",), (), (1,) * 24, 2, ("I am <b>a vet</b>.",))


def test_i_can_be_both_the_voice_and_me_and_need_no_consent(ui, tmp_path, monkeypatch):
    ui.choose_export(write_export(tmp_path / "chat.txt", 30))
    wizard, started = ui.window.wizard, []
    monkeypatch.setattr(wizard.training, "start", started.append)
    ui.click_row(wizard.people.me, "Sam")
    ui.click_row(wizard.people.me, "Rosa")
    assert "your own voice" in wizard.people.hint.text()
    wizard.next.click()
    assert not wizard.choices.consent.isVisible()
    wizard.next.click()
    assert [(one.speakers, one.me) for one in started] == [(("Rosa",), ("Rosa",))]


def test_short_lists_never_scroll(ui, tmp_path):
    ui.choose_export(write_export(tmp_path / "chat.txt", 3))
    for percent in (100, 150):
        ui.window.services.set_look(text_percent=percent)
        ui.settle()
        assert ui.window.wizard.people.speakers.verticalScrollBar().maximum() == 0
    ui.window.services.set_look(text_percent=100)


def test_the_last_page_shows_the_portrait_until_something_is_erased(ui, qtbot):
    ui.window.open_wizard()
    wizard = ui.window.wizard
    wizard.training.happened.emit(Finished(1, "Mira", 40, 80, 1, 4.0, 2.0, portrait=PORTRAIT))
    portrait = wizard.result.portrait
    assert wizard.step == RESULT
    assert "50% less" in wizard.result.summary.text()
    assert portrait.length.text() == "About 1 word a message; 25% ask something"
    assert portrait.to_review.text() == "2 facts await your review"
    with qtbot.waitSignal(wizard.review_wanted):
        portrait.review.click()
    ui.settle()
    ui.window.services.erased.emit()
    assert wizard.step == FILES
