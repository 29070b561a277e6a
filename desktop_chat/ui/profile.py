"""The persona editor."""

from PySide6.QtWidgets import QWidget

from desktop_chat.chat.personas import versions as voices
from desktop_chat.chat.personas.manage import MAX_NAME_CHARACTERS, rename_persona
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core.records import Persona
from desktop_chat.ui.actions import personas
from desktop_chat.ui.kit.layouts import PAGE_MARGINS, STRETCH, card, centred, column, row, scrolling
from desktop_chat.ui.kit.widgets import Button, captioned, label, line_field
from desktop_chat.ui.services import Services


class ProfilePage(QWidget):
    _persona: Persona

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._shown: tuple[object, ...] = ()
        self.name = line_field("Name")
        self.name.setMaxLength(MAX_NAME_CHARACTERS)
        self.description = line_field("Description", "A few words for the sidebar")
        self.greeting = line_field("Greeting", "What it says when a conversation starts")
        self._fields = (self.name, self.description, self.greeting)
        self.save = Button("Save", self._save, "primary")
        for field in self._fields:
            field.textChanged.connect(lambda: self.save.setEnabled(self._typed() != self._shown))
            field.returnPressed.connect(self.save.click)
        hint = label("What it knows about itself is under Memory.", "small")
        about = card(*map(captioned, self._fields), row(hint, self.save, grow=hint), gap=12)

        self.version = label(look="muted")
        self.resume = Button("Resume training", self._resume, "primary")
        self.switch = Button("Go back", lambda: personas.switch_version(services, self._persona))
        again = Button("Train again…", lambda: personas.train_again(self, services, self._persona))
        self._voice = card(
            label("Learned voice", "strong"),
            self.version,
            2,
            row(self.resume, again, self.switch, STRETCH),
        )

        export = Button("Export…", lambda: personas.export(self, services, self._persona))
        delete = Button("Delete…", lambda: personas.delete(self, services, self._persona), "danger")
        words = column(
            label("Share or remove", "strong"),
            label("An export is one file, with no messages and none of your facts.", "muted"),
            gap=3,
        )
        whole = card(row(words, export, delete, grow=words))
        content = column(about, self._voice, whole, STRETCH, gap=14, margins=PAGE_MARGINS)
        self.setLayout(column(scrolling(centred(content))))
        self.setFocusProxy(self.name)

    def show_persona(self, persona: Persona) -> None:
        self._persona = persona
        saved = (persona.name, persona.description, persona.greeting)
        if saved != self._shown:
            self._shown = saved
            for field, text in zip(self._fields, saved, strict=True):
                field.setText(text)
                field.setCursorPosition(0)
            self.save.setEnabled(False)
        self._voice.setVisible(persona.kind == "learned")
        in_use = f"Version {persona.version} is in use" if persona.version else "Not trained yet"
        self.version.setText(f"{in_use}. {voices.IMITATION}")
        self.resume.setVisible(voices.can_resume(persona))
        other = voices.previous_version(persona)
        self.switch.setVisible(other is not None)
        verb = "Go back" if (other or 0) < (persona.version or 0) else "Return"
        self.switch.set_caption(f"{verb} to version {other}")

    def _typed(self) -> tuple[str, ...]:
        return tuple(field.text() for field in self._fields)

    def _save(self) -> None:
        persona, (name, description, greeting) = self._persona, self._typed()

        def saved(_: Persona) -> None:
            self._shown = ()
            self._services.changed.emit()
            self._services.banner.tell("Saved.")

        self._services.worker.do(
            lambda app: rename_persona(
                app.db, persona, name, description=description, greeting=greeting
            ),
            saved,
        )

    def _resume(self) -> None:
        self._services.wizard_wanted.emit(VoiceRequest(persona_name=self._persona.name))
