from datetime import datetime, timedelta

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox

from desktop_chat.chat.app import App
from desktop_chat.core.settings import load_settings
from desktop_chat.ui.memory.page import TIMELINE
from desktop_chat.ui.persona_view import MEMORY

_TWO_DAYS_EARLIER = (
    "UPDATE events SET first_day = date(first_day, '-2 days'),"
    " last_day = date(last_day, '-2 days'), told = datetime(told, '-2 days')"
)


def tell_days_ago(days, *texts):
    with App(lambda: datetime.now() - timedelta(days)) as app:
        conversation_id = app.conversations.start(app.persona(None))
        for text in texts:
            app.companion.say(conversation_id, text)


def test_the_timeline_lists_what_is_ahead_first_and_changes_it(launch):
    tell_days_ago(20, "I have an exam tomorrow.")
    ui = launch()
    ui.say("I have a wedding in two weeks.")
    ui.window.show_tab(MEMORY)
    ui.settle()
    memory = ui.window.view.page
    memory.mode.setCurrentIndex(TIMELINE)
    timeline = memory.timeline
    assert [row.faded for row in timeline.events.rows] == [False, True]
    timeline.cancel.click()
    ui.settle()
    assert timeline.events.current_item().state == "cancelled"
    timeline.remove.click()
    ui.confirm()
    assert [row.title for row in timeline.events.rows] == ["Exam"]


def test_after_a_restart_it_greets_by_name_and_raises_what_is_due_once(launch):
    tell_days_ago(
        2, "My name is Ada.", "I have an interview tomorrow.", "Remind me tomorrow to call the vet"
    )
    said = launch().messages[-1].text
    assert "Ada" in said and "call the vet" in said and "How did the interview go" in said
    ui = launch()
    assert [message.text for message in ui.messages].count(said) == 1
    ui.menu("Conversation", "New conversation")
    assert ui.window.view.page.welcome.greeting.text().startswith("Hello again, Ada.")


def test_follow_ups_can_be_turned_off(ui):
    ui.menu("File", "Settings")
    (asking,) = (one for one in ui.dialog.findChildren(QCheckBox) if "plans" in one.text())
    asking.click()
    ui.settle()
    assert not load_settings().follow_ups


def test_a_reminder_arrives_while_the_window_is_open(ui):
    ui.say("Remind me to call the vet tomorrow")
    ui.settle()
    (timer,) = (one for one in ui.window.view.page.findChildren(QTimer) if one.isActive())
    ui.window.services.worker.do(lambda app: app.db.execute(_TWO_DAYS_EARLIER))
    timer.timeout.emit()
    ui.settle()
    assert ui.messages[-1].text.startswith("You asked me to remind you to call the vet")
    assert not timer.isActive()
