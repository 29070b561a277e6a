"""The persona editor."""

from PySide6.QtWidgets import QWidget

from desktop_chat.chat.personas import MAX_NAME_CHARACTERS, manner_of, rename_persona
from desktop_chat.chat.personas import versions as voices
from desktop_chat.chat.voices import VoiceRequest
from desktop_chat.core.records import Persona
from desktop_chat.ui.actions import personas, pictures
from desktop_chat.ui.kit import (
    PAGE_MARGINS,
    STRETCH,
    Button,
    Emblem,
    captioned,
    card,
    centred,
    column,
    frame,
    has_picture,
    label,
    line_field,
    row,
    scrolling,
)
from desktop_chat.ui.own_voice import mark_of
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
        self.manner = personas.manner_field()
        self.manner.setPlaceholderText("As it came")
        self.manner.currentIndexChanged.connect(self._offer_saving)
        self._manner = frame(column(captioned(self.manner)))
        for field in self._fields:
            field.textChanged.connect(self._offer_saving)
            field.returnPressed.connect(self.save.click)
        hint = label("What it knows about itself is under Memory.", "small")
        self._avatar = Emblem(56)
        self.picture = Button(
            "Choose a picture…", lambda: pictures.choose(self, services, self._persona)
        )
        self.no_picture = Button("Remove it", lambda: pictures.remove(services, self._persona))
        looks = row(self._avatar, 6, self.picture, self.no_picture, STRETCH)
        about = card(
            looks,
            *map(captioned, self._fields),
            self._manner,
            row(hint, self.save, grow=hint),
            gap=12,
        )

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
            label(
                "An export is one file, without the picture, messages or your facts.",
                "muted",
            ),
            gap=3,
        )
        whole = card(row(words, export, delete, grow=words))
        content = column(about, self._voice, whole, STRETCH, gap=14, margins=PAGE_MARGINS)
        self.setLayout(column(scrolling(centred(content))))
        self.setFocusProxy(self.name)

    def show_persona(self, persona: Persona) -> None:
        self._persona = persona
        self._avatar.set_name(persona.name)
        self.no_picture.setVisible(has_picture(persona.name))
        texts = (persona.name, persona.description, persona.greeting)
        saved = (*texts, manner_of(persona))
        if saved != self._shown:
            self._shown = saved
            for field, text in zip(self._fields, texts, strict=True):
                field.setText(text)
                field.setCursorPosition(0)
            self.manner.setCurrentIndex(self.manner.findData(manner_of(persona)))
            self.save.setEnabled(False)
        self._manner.setVisible(persona.kind == "custom")
        self._voice.setVisible(persona.kind == "learned")
        in_use = f"Version {persona.version} is in use" if persona.version else "Not trained yet"
        self.version.setText(f"{in_use}. {mark_of(persona).meaning}")
        self.resume.setVisible(voices.can_resume(persona))
        other = voices.previous_version(persona)
        self.switch.setVisible(other is not None)
        verb = "Go back" if (other or 0) < (persona.version or 0) else "Return"
        self.switch.set_caption(f"{verb} to version {other}")

    def _typed(self) -> tuple[str, ...]:
        return (*(field.text() for field in self._fields), self.manner.currentData())

    def _offer_saving(self) -> None:
        self.save.setEnabled(self._typed() != self._shown)

    def _save(self) -> None:
        persona, (name, description, greeting, manner) = self._persona, self._typed()

        def saved(_: Persona) -> None:
            self._shown = ()
            self._services.changed.emit()
            self._services.banner.tell("Saved.")

        self._services.worker.do(
            lambda app: rename_persona(
                app.db, persona, name, description=description, greeting=greeting, manner=manner
            ),
            saved,
        )

    def _resume(self) -> None:
        self._services.wizard_wanted.emit(VoiceRequest(persona_name=self._persona.name))
