"""Making, importing, exporting, training again and deleting a persona."""

from contextlib import suppress
from pathlib import Path
from types import ModuleType

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from desktop_chat.chat.app import App
from desktop_chat.chat.built_in import MANNERS
from desktop_chat.chat.personas import manage as personas
from desktop_chat.chat.personas import versions as voices
from desktop_chat.chat.voices import VoiceRequest
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona
from desktop_chat.ui.actions.pictures import portrait
from desktop_chat.ui.kit import (
    Dialog,
    captioned,
    choice_field,
    confirm,
    label,
    line_field,
    pick_files,
    pick_target,
    text_field,
)
from desktop_chat.ui.services import Services

_MANNER_CAPTIONS = {
    "warm": "Warm and friendly",
    "dry": "Dry and brief",
    "bubbly": "Bubbly and quick",
}


def manner_field(chosen: str = "") -> QComboBox:
    return choice_field("Manner", ((_MANNER_CAPTIONS[one], one) for one in MANNERS), chosen)


def create(
    parent: QWidget,
    services: Services,
    name: str = "",
    facts: str = "",
    manner: str = "",
    problem: str = "",
) -> None:
    def make() -> None:
        name, facts, manner = name_field.text(), facts_field.toPlainText(), manners.currentData()

        def refused(error: UserError) -> None:
            create(parent, services, name, facts, manner, str(error))

        services.worker.do(
            lambda app: personas.create_persona(
                app.db, name, facts.splitlines(), voice=MANNERS[manner]
            ),
            lambda persona: services.chat_wanted.emit(persona.id),
            refused,
        )

    name_field = line_field("Name", "Sam", name)
    facts_field = text_field("What it knows about itself", "I live in Lisbon.", facts)
    facts_field.setFixedHeight(120)
    advice = label("One fact on each line, as it would say them. You can add more later.", "small")
    manners = manner_field(manner)
    parts = [captioned(name_field), captioned(manners), captioned(facts_field), advice]
    if problem:
        parts.append(label(problem, "problem"))
    dialog = Dialog(parent, "New persona", *parts, verb="Create")
    dialog.require(name_field)
    dialog.ask(make)


def import_file(parent: QWidget, services: Services) -> None:
    def add(app: App, path: Path) -> Persona:
        persona = _persona_files().import_persona(app.db, path)
        with suppress(UserError):  # Only a card that is a picture brings one.
            personas.set_picture(app.db, persona, portrait(path))
        return persona

    def read(files: list[Path]) -> None:
        services.worker.do(
            lambda app: add(app, files[0]),
            lambda persona: services.chat_wanted.emit(persona.id),
        )

    pick_files(parent, "Import a persona file or a character card", read)


def export(parent: QWidget, services: Services, persona: Persona) -> None:
    def save(path: Path) -> None:
        services.report(
            lambda app: _persona_files().export_persona(app.db, persona, path),
            f"{persona.name} is saved as {path}.",
        )

    def explain(holds: str, suffix: str) -> None:
        def choose() -> None:
            kinds = f"Personas (*{suffix})"
            pick_target(parent, "Export persona", persona.name + suffix, kinds, save)

        confirm(parent, f"Export {persona.name}", holds, "Choose where…", choose, danger=False)

    services.worker.do(
        lambda _: (_persona_files().describe_export(persona), _persona_files().SUFFIX),
        lambda found: explain(*found),
    )


def _persona_files() -> ModuleType:
    """For the worker thread only: this brings in the sentence encoder's runtime."""
    from desktop_chat.chat.personas import files as persona_files

    return persona_files


def delete(parent: QWidget, services: Services, persona: Persona) -> None:
    def erase() -> None:
        services.worker.do(
            lambda app: personas.delete_persona(app.db, persona),
            lambda _: services.deleted(f"{persona.id}/"),
        )

    text = personas.describe_deletion(persona)
    confirm(parent, f"Delete {persona.name}?", text, "Delete", erase)


def train_again(parent: QWidget, services: Services, persona: Persona) -> None:
    def start() -> None:
        request = VoiceRequest(persona_name=persona.name, include_chats=chats.isChecked())
        services.wizard_wanted.emit(request)

    text = (
        "It learns again from the imported history, your corrections and the replies that you "
        "liked, and you can chat meanwhile. To add a newer export, choose Learn a voice and keep "
        "the same persona name."
    )
    chats = QCheckBox("Also learn from our own conversations")
    Dialog(parent, f"Train {persona.name} again", label(text), chats, verb="Train").ask(start)


def switch_version(services: Services, persona: Persona) -> None:
    def switched(now: Persona) -> None:
        services.changed.emit()
        services.banner.tell(f"{now.name} now speaks with version {now.version}.")

    services.worker.do(lambda app: voices.go_back(app.db, persona), switched)
