"""The editor for taught replies."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QStackedWidget, QWidget

from desktop_chat.chat.app import App
from desktop_chat.core.records import Persona
from desktop_chat.ui.kit import (
    MOST_ROWS,
    PAGE_MARGINS,
    STRETCH,
    Button,
    EmptyView,
    Row,
    RowList,
    SearchField,
    captioned,
    card,
    column,
    confirm,
    frame,
    halves,
    label,
    pick_files,
    row,
    text_field,
    wording,
)
from desktop_chat.ui.services import Services

if TYPE_CHECKING:
    from desktop_chat.chat.taught import Lesson

_SOFT_BREAK = "\u2028"
"""Shift+Enter: a line break inside one wording or reply."""


class LessonsPage(QWidget):
    _persona: Persona

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._persona_id = 0
        self._lesson: Lesson | None = None
        self._adding = False
        self.search = SearchField("Search taught replies")
        self.multilingual = QCheckBox("Other languages")
        self.multilingual.setToolTip("Understand rewordings in languages other than English")
        self.multilingual.clicked.connect(self._switch_encoder)
        self.lessons = RowList("Taught replies")
        self.prompts = text_field("When I write", "What's the wifi password?")
        self.replies = text_field("It replies with one of", "It's on the card by the door.")
        self.save = Button("Save", self._save, "primary")
        self.delete = Button("Delete…", self._delete, "danger")
        self.add = Button("Teach a reply", self._add, "primary", "plus")
        self.empty = EmptyView("chat")
        self.summary = label(look="small")
        editor = card(
            captioned(self.prompts),
            captioned(self.replies),
            label("One on each line. Other wordings and typos are understood too.", "small"),
            row(self.delete, STRETCH, self.save),
            gap=10,
        )
        self._views = QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(frame(halves(self.lessons, editor)))
        from_file = Button("From a file…", self._pick_file)
        from_file.setToolTip("A table with prompt and reply columns, or ChatterBot YAML")
        top = row(self.search, self.multilingual, gap=14, grow=self.search)
        foot = row(self.summary, from_file, self.add, grow=self.summary)
        self.setLayout(
            column(top, self._views, foot, gap=12, margins=PAGE_MARGINS, grow=self._views)
        )
        self.setFocusProxy(self.search)
        self.search.settled.connect(self._read)
        self.lessons.chosen.connect(self._edit)
        self.lessons.delete_pressed.connect(self._delete)
        for field in (self.prompts, self.replies):
            field.textChanged.connect(lambda: self.save.setEnabled(self._worth_saving()))
        services.erased.connect(self._clear)
        services.replaced.connect(self._clear)

    def show_persona(self, persona: Persona) -> None:
        if persona.id != self._persona_id:
            self._edit(None)
        self._persona, self._persona_id = persona, persona.id
        self._read()

    def _clear(self) -> None:
        self._edit(None)
        self._show([], 0, 0)
        if self.isVisible():
            self._read()

    def _read(self, wanted_id: int = 0) -> None:
        persona_id, query = self._persona_id, self.search.text()
        self._services.worker.do(
            lambda app: _list_lessons(app, persona_id, query),
            lambda found: self._show(*found, wanted_id),
        )
        self._services.worker.do(
            lambda app: app.companion.taught.is_multilingual(persona_id),
            self.multilingual.setChecked,
        )

    def _show(self, rows: list[Row], total: int, wanted_id: int) -> None:
        if self._adding and not wanted_id:
            self.lessons.show_rows(rows)
        else:
            self.lessons.show_rows_staying(rows, wanted_id)
            # An edit in progress outlives a refresh.
            if wanted_id or self.lessons.current_item() != self._lesson:
                self._edit(self.lessons.current_item())
        self.multilingual.setVisible(bool(rows))
        self.summary.setText(wording.listed(len(rows), total, "taught reply", "taught replies"))
        if self.search.text():
            self.empty.say("No such reply", "Try other words.")
        else:
            self.empty.say(
                f"Teach {self._persona.name} what to say",
                "Teach a reply here, or correct one in the chat. It takes effect at once, "
                "and most other wordings of the message work too.",
            )
        self._views.setCurrentIndex(bool(rows or self._adding))

    def _edit(self, lesson: "Lesson | None") -> None:
        self._lesson, self._adding = lesson, False
        _fill(self.prompts, lesson.prompts if lesson else ())
        _fill(self.replies, lesson.replies if lesson else ())
        self.delete.setVisible(lesson is not None)
        self.save.setEnabled(False)

    def _add(self) -> None:
        self._edit(None)
        self._adding = True
        self.lessons.select(None)
        self._views.setCurrentIndex(1)
        self.prompts.setFocus()

    def _worth_saving(self) -> bool:
        typed = (_lines(self.prompts), _lines(self.replies))
        saved = self._lesson and (tuple(self._lesson.prompts), tuple(self._lesson.replies))
        return all(typed) and typed != saved

    def _save(self) -> None:
        persona_id, prompts, replies = self._persona_id, _lines(self.prompts), _lines(self.replies)
        lesson_id = self._lesson.id if self._lesson else None

        def save(app: App) -> int:
            taught = app.companion.taught
            taught.save_lesson(persona_id, prompts, replies, lesson_id=lesson_id)
            lessons = taught.lessons(persona_id)
            return next((one for one in lessons if prompts[0] in one.prompts), lessons[-1]).id

        self._services.worker.do(save, self._read)

    def _delete(self) -> None:
        persona_id, lesson = self._persona_id, self._lesson
        if lesson is None:
            return

        def delete() -> None:
            self._services.worker.do(
                lambda app: app.companion.taught.delete_lesson(persona_id, lesson.id),
                lambda _: self._read(),
            )

        text = (
            f"{self._persona.name} will no longer have a set reply to “{lesson.prompts[0][:200]}”."
        )
        confirm(self, "Delete this taught reply?", text, "Delete", delete)

    def _switch_encoder(self, wanted: bool) -> None:
        persona_id = self._persona_id

        def switch() -> None:
            self._services.banner.tell("Getting ready. Replies wait until then.", lasting=True)
            self._services.report(
                lambda app: app.companion.taught.teach(persona_id, [], multilingual=wanted),
                f"Rewordings are now matched {'in many languages' if wanted else 'in English'}.",
            )
            self._read()

        self.multilingual.setChecked(not wanted)
        if wanted:
            text = "This downloads a model of 480 MB, once. Nothing that you wrote is sent."
            confirm(self, "Understand other languages?", text, "Turn on", switch, danger=False)
        else:
            switch()

    def _pick_file(self) -> None:
        persona_id = self._persona_id

        def taught(news: str) -> None:
            self._services.banner.tell(news)
            self._read()

        def teach(files: list[Path]) -> None:
            self._services.banner.tell(f"Reading {files[0].name}…", lasting=True)
            self._services.worker.do(lambda app: _teach(app, persona_id, files[0]), taught)

        kinds = "Tables and YAML (*.csv *.tsv *.yml *.yaml);;All files (*)"
        pick_files(self, "Teach replies from a file", teach, kinds)


def _list_lessons(app: App, persona_id: int, query: str) -> tuple[list[Row], int]:
    words = query.casefold().split()
    found = [
        lesson
        for lesson in reversed(app.companion.taught.lessons(persona_id))
        if all(word in " ".join((*lesson.prompts, *lesson.replies)).casefold() for word in words)
    ]
    return [Row(one.id, one.prompts[0], one.replies[0], one) for one in found[:MOST_ROWS]], len(
        found
    )


def _teach(app: App, persona_id: int, file: Path) -> str:
    from desktop_chat.importers.replies import read_reply_pairs

    counts = app.companion.taught.teach(persona_id, read_reply_pairs(file))
    replies = wording.count(counts.replies, "reply", "replies")
    return f"Learned {replies} to {wording.count(counts.prompts, 'prompt')} from {file.name}."


def _fill(field: QPlainTextEdit, texts: Sequence[str]) -> None:
    field.setPlainText("\n".join(text.replace("\n", _SOFT_BREAK) for text in texts))


def _lines(field: QPlainTextEdit) -> tuple[str, ...]:
    paragraphs = field.document().toRawText().split("\u2029")
    return tuple(text.replace(_SOFT_BREAK, "\n").strip() for text in paragraphs if text.strip())
