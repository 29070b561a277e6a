"""The wizard's frame: the steps, and the way from one to the next."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_chat.chat.voices import Event, Failed, Finished, Progress, VoiceRequest
from desktop_chat.core.errors import UserError
from desktop_chat.ui.kit import (
    STRETCH,
    Button,
    Emblem,
    OneLine,
    centred,
    column,
    frame,
    label,
    row,
    scrolling,
    styled,
    wording,
)
from desktop_chat.ui.services import Services
from desktop_chat.ui.sidebar import LEARN
from desktop_chat.ui.wizard.choices_step import ChoicesStep
from desktop_chat.ui.wizard.files_step import FilesStep
from desktop_chat.ui.wizard.people_step import PeopleStep
from desktop_chat.ui.wizard.progress_step import ProgressStep
from desktop_chat.ui.wizard.result_step import ResultStep
from desktop_chat.ui.wizard.training import Training

if TYPE_CHECKING:
    from desktop_chat.chat.voices import Survey

FILES, PEOPLE, CHOICES, LEARNING, RESULT = range(5)
_Step = TypeVar("_Step", bound=QWidget)
_STEP_NAMES = ("Export", "People", "Privacy", "Learn", "Portrait")


class Wizard(QWidget):
    status_changed = Signal(str)
    """A caption for the sidebar's button."""
    review_wanted = Signal(int)
    """Show the facts that await review for this persona."""

    def __init__(self, services: Services, parent: QWidget) -> None:
        super().__init__(parent)
        self._services = services
        self._files: tuple[Path, ...] = ()
        self._surveyed = False
        self.request = VoiceRequest()
        self._persona_id = 0
        self.training = Training(services.worker)
        self._stack = QStackedWidget()
        self._slots = [column(margins=(24, 4, 24, 4)) for _ in _STEP_NAMES]
        for slot in self._slots:
            self._stack.addWidget(styled(scrolling(centred(slot))))
        self._marks = [label(name, "step") for name in _STEP_NAMES]
        self.back = Button("Back", self._go_back)
        self.next = Button("Next", self._go_on, "primary")

        title, summary = OneLine("heading"), OneLine("small", "muted")
        title.setText(LEARN)
        summary.setText("From a chat export to a persona that writes like that person")
        words = column(STRETCH, title, summary, STRETCH, gap=1)
        header = row(Emblem(38, "voice"), words, gap=12, margins=(24, 10, 16, 10), grow=words)
        marks = row(*self._marks, gap=6, margins=(24, 18, 24, 14))
        for place in range(marks.count()):
            marks.setStretch(place, 1)
        foot = row(STRETCH, self.back, self.next, margins=(24, 10, 24, 16))
        top = frame(column(frame(header, "header"), centred(marks), gap=0))
        parts = (styled(top), self._stack, styled(frame(centred(foot))))
        self.setLayout(column(*parts, gap=0, grow=self._stack))

        self.training.happened.connect(self._on_event)
        services.replaced.connect(self._start_over)
        services.erased.connect(self._drop_result)
        self._go_to(FILES)

    # Each step is built when first needed: building all at once would stall the window.
    @cached_property
    def files(self) -> FilesStep:
        step = self._placed(FILES, FilesStep())
        step.files_picked.connect(self.add_files)
        step.cleared.connect(self._start_over)
        step.date_order.currentIndexChanged.connect(lambda: self._survey(self._files))
        return step

    @cached_property
    def people(self) -> PeopleStep:
        step = self._placed(PEOPLE, PeopleStep())
        step.changed.connect(self._label_buttons)
        return step

    @cached_property
    def choices(self) -> ChoicesStep:
        step = self._placed(CHOICES, ChoicesStep())
        step.changed.connect(self._label_buttons)
        return step

    @cached_property
    def progress(self) -> ProgressStep:
        return self._placed(LEARNING, ProgressStep())

    @cached_property
    def result(self) -> ResultStep:
        step = self._placed(RESULT, ResultStep())
        step.portrait.review_wanted.connect(lambda: self.review_wanted.emit(self._persona_id))
        return step

    @property
    def step(self) -> int:
        return self._stack.currentIndex()

    @property
    def running(self) -> bool:
        return self.training.running

    def add_files(self, files: Sequence[Path]) -> None:
        # What could not be read, or has been learned already, is not carried along.
        earlier = self._files if self._surveyed and self.step < LEARNING else ()
        self._survey(tuple(dict.fromkeys((*earlier, *files))))

    def start(self, request: VoiceRequest) -> None:
        if self.running:
            # Resuming what is running only shows it.
            if request != VoiceRequest(persona_name=self.request.name):
                self._services.banner.warn(
                    "One voice is learned at a time. Let this one finish first."
                )
            return
        self.request = request
        self.training.start(request)
        self.progress.begin()
        self.status_changed.emit("Learning…")
        self._go_to(LEARNING)

    def abandon(self) -> None:
        self.training.cancel()

    def _placed(self, number: int, step: _Step) -> _Step:
        self._slots[number].addWidget(step)
        return step

    def _start_over(self) -> None:
        if not self.running:
            self._survey(())

    def _drop_result(self) -> None:
        """Its facts and words may be among those erased."""
        if self.step == RESULT:
            self._start_over()

    def _survey(self, files: tuple[Path, ...]) -> None:
        order = self.files.date_order.currentData()
        self._files, self._surveyed = files, False
        self.files.show_files(files, "Reading…")
        self._go_to(FILES)

        def read(_: object) -> "Survey":
            from desktop_chat.chat.voices import survey

            return survey(files, date_order=order)

        def show(found: "Survey") -> None:
            if files is self._files and self.step == FILES:
                self._surveyed = True
                amount = wording.count(found.messages, "message")
                self.files.show_files(files, f"{amount}. Drop more exports to add them.")
                self.people.show_survey(found)
                self.choices.show_survey(found)
                self._go_to(PEOPLE)

        def refuse(error: UserError) -> None:
            if files is self._files:
                self.files.show_files(files, "This could not be read.", str(error))

        if files:
            self._services.worker.do(read, show, refuse)

    def _go_on(self) -> None:
        if self.step == CHOICES:
            request = VoiceRequest(
                files=self._files,
                speakers=tuple(one.name for one in self.people.speakers.selected_items()),
                me=tuple(one.name for one in self.people.me.selected_items()),
                persona_name=self.people.typed_name,
                date_order=self.files.date_order.currentData(),
            )
            self.start(self.choices.applied_to(request))
        elif self.step == LEARNING:
            self.start(self.request)
        elif self.step == RESULT:
            self._services.chat_wanted.emit(self._persona_id)
            self._start_over()
        else:
            self._go_to(self.step + 1)

    def _go_back(self) -> None:
        if self.running:
            self.training.cancel()
        elif self.step == RESULT or not self._surveyed:
            self._start_over()
        else:
            self._go_to(self.step - 1)

    def _go_to(self, step: int) -> None:
        if step == CHOICES:
            self.choices.ask_consent(not self.people.is_own_voice)
        self._stack.setCurrentIndex(step)
        for number, mark in enumerate(self._marks):
            mark.setEnabled(number <= step)
        self._label_buttons()
        asking = (lambda: self.files, lambda: self.people, lambda: self.choices)
        self.setFocusProxy(asking[step]() if step < LEARNING else self.next)
        if self.isVisible():
            self.setFocus()

    def _label_buttons(self) -> None:
        back, onward, ready = "Back", "Next", self._surveyed
        if self.step == PEOPLE:
            ready = self.people.ready
        elif self.step == CHOICES:
            onward, ready = "Start learning", self.choices.ready
        elif self.step == LEARNING:
            back, onward, ready = "Stop" if self.running else "Back", "Resume", not self.running
        elif self.step == RESULT:
            back, onward, ready = "Learn another", "Start chatting", True
        self.back.set_caption(back)
        self.back.setVisible(self.step != FILES)
        self.next.set_caption(onward)
        self.next.setEnabled(ready)
        self.next.setVisible(not self.running)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.progress.advance(event)
            self.status_changed.emit(f"Learning… {event.fraction:.0%}")
            return
        news = "Learning has stopped."
        if isinstance(event, Finished):
            self._persona_id, news = event.persona_id, f"{event.persona} is ready."
            self.result.show_result(event)
        elif isinstance(event, Failed):
            self.progress.say("Learning did not finish", event.message, "problem")
        else:
            self.progress.say("Stopped", "Nothing that was there before has changed.")
            if event.can_resume:
                self.request = replace(self.request, files=())
        self._go_to(RESULT if isinstance(event, Finished) else LEARNING)
        self.status_changed.emit(LEARN)
        self._services.changed.emit()
        if not self.isVisible():
            self._services.banner.tell(
                news, "Show", lambda: self._services.wizard_wanted.emit(None)
            )
