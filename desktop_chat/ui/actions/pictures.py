"""Choosing a persona's picture. What is kept is a small square, without the file's metadata."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, Qt
from PySide6.QtGui import QColorSpace, QImage, QImageReader, QPainter
from PySide6.QtWidgets import QWidget

from desktop_chat.chat.personas import set_picture
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona
from desktop_chat.ui.kit import pick_files
from desktop_chat.ui.services import Services

_SIDE = 192
_FORMATS = ("png", "jpeg", "gif", "bmp", "webp")
_KINDS = "Pictures (*.png *.jpg *.jpeg *.gif *.bmp *.webp)"


def choose(parent: QWidget, services: Services, persona: Persona) -> None:
    def use(files: list[Path]) -> None:
        services.worker.do(
            lambda app: set_picture(app.db, persona, portrait(files[0])),
            lambda _: services.changed.emit(),
        )

    pick_files(parent, f"Choose a picture for {persona.name}", use, _KINDS)


def remove(services: Services, persona: Persona) -> None:
    services.worker.do(
        lambda app: set_picture(app.db, persona, b""), lambda _: services.changed.emit()
    )


def portrait(path: Path) -> bytes:
    """A PNG of the picture's middle, or a little above it, where faces are. Any thread."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if reader.format().toStdString() not in _FORMATS:
        raise UserError(f"{path.name} is not a picture that can be read. Choose a PNG or a JPEG.")
    if (image := reader.read()).isNull():
        raise UserError(f"{path.name} is damaged, or too large to open. Choose another picture.")
    side = min(image.width(), image.height())
    image = image.copy(QRect((image.width() - side) // 2, (image.height() - side) // 4, side, side))
    image = image.scaledToWidth(_SIDE, Qt.TransformationMode.SmoothTransformation)
    image.convertToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
    bare = QImage(_SIDE, _SIDE, QImage.Format.Format_RGB32)
    bare.fill(Qt.GlobalColor.white)
    with QPainter(bare) as painter:
        painter.drawImage(bare.rect(), image)
    png = QBuffer()
    bare.save(png, "PNG")  # type: ignore[call-overload]
    return bytes(png.data().data())
