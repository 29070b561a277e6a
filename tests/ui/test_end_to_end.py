import multiprocessing
import subprocess
import sys

from benchmarks.window_driver import write_export
from desktop_chat.ui.persona_view import PROFILE
from desktop_chat.ui.startup.single_instance import SingleInstance
from desktop_chat.ui.wizard.wizard import FILES, LEARNING, RESULT


def test_chat_then_remember_after_a_restart_then_learn_a_voice(launch, tmp_path):
    ui = launch()
    assert ui.chat.welcome.isVisible()
    reply = ui.say("The train was packed and somebody stepped on my foot")
    assert reply.sender == "Mira" and reply.why.source in ("model", "written")
    ui.say("My name is Ingrid")
    ui.say("I live in Bergen")
    before = ui.messages

    ui = launch()
    assert ui.messages == before
    reply = ui.say("Where do I live?")
    assert reply.why.source == "memory"
    assert "Bergen" in reply.text

    ui.choose_export(write_export(tmp_path / "chat.txt", 40))
    wizard = ui.window.wizard
    results = []
    wizard.training.happened.connect(results.append)
    ui.start_learning()
    assert wizard.progress.bar.isVisible()
    ui.wait_until(lambda: not wizard.running)
    assert wizard.step == RESULT, wizard.progress.advice.text()
    assert wizard.progress.bar.value() > 0
    assert wizard.progress.plot.held_out
    assert results[-1].perplexity_after < results[-1].perplexity_before

    wizard.next.click()
    ui.settle()
    assert ui.window.view.imitation.isVisible()
    assert ui.say("I had a rough day").sender == "Rosa"
    ui.window.show_tab(PROFILE)
    assert "Version 1 is in use" in ui.window.view.page.version.text()


def test_the_wizard_needs_consent_and_passes_on_what_to_leave_out(ui, tmp_path):
    ui.choose_export(write_export(tmp_path / "chat.txt", 30))
    wizard = ui.window.wizard
    assert "too few" in wizard.people.advice.text()
    wizard.next.click()
    assert not wizard.next.isEnabled()
    wizard.choices.words.setText("stew, rough day")
    wizard.choices.skip_dates.click()
    wizard.choices.consent.click()
    wizard.next.click()
    request = wizard.request
    assert (request.speakers, request.me) == (("Rosa",), ("Sam",))
    assert request.left_out_words == ("stew", "rough day")
    assert len(request.left_out_dates) == 1
    wizard.back.click()
    ui.wait_until(lambda: not wizard.running)
    assert (wizard.step, wizard.progress.stage.text()) == (LEARNING, "Stopped")


def test_an_unusable_export_is_named_with_the_cause(ui, tmp_path):
    (tmp_path / "empty.txt").touch()
    ui.window.open_wizard()
    ui.window.wizard.add_files([tmp_path / "empty.txt"])
    ui.settle()
    assert ui.window.wizard.step == FILES
    assert "empty.txt" in ui.window.wizard.files.problem.text()
    assert not ui.window.wizard.next.isEnabled()


def test_closing_during_training_asks_and_leaves_no_process(launch, tmp_path):
    ui = launch()
    ui.choose_export(write_export(tmp_path / "chat.txt", 40))
    ui.start_learning()
    ui.settle()
    (child,) = multiprocessing.active_children()
    assert not ui.window.close()
    ui.confirm()
    assert not ui.window.isVisible()
    worker = ui.window.services.worker
    launch()
    assert not child.is_alive()
    assert worker.isFinished()


def test_closing_during_the_first_reply_loses_nothing(launch):
    ui = launch()
    ui.chat.composer.set_text("Good night")
    ui.chat.send_draft()
    ui = launch()
    assert [message.role for message in ui.messages] == ["persona", "user", "persona"]


def test_a_second_launch_raises_the_first_and_loads_no_model(qtbot):
    first = SingleInstance()
    assert first.claim()
    script = (
        "import sys; from desktop_chat.ui.app import run; status = run();"
        "print(status, {'torch', 'onnxruntime'} & set(sys.modules))"
    )
    try:
        with qtbot.waitSignal(first.knocked, timeout=60_000):
            second = subprocess.run(
                [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
            )
    finally:
        first.release()
    assert second.stdout.strip() == "0 set()", second.stderr
