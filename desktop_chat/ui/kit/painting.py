"""Icons, avatars and the few shapes that views paint. All are vectors, sharp at any scale."""

import json
import zlib
from collections.abc import Mapping
from functools import cache, lru_cache

from PySide6.QtCore import QRect, QRectF, Qt, QTextBoundaryFinder
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QLinearGradient, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from desktop_chat.core import paths
from desktop_chat.ui.kit.theme import colour

ICON_SIZE = 18
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_AVATAR_HUES = (262, 205, 14, 335, 228, 290, 178)
_pictures: dict[str, bytes] = {}


def app_icon() -> QIcon:
    return QIcon(str(paths.resource("icons", "app.svg")))


def icon(glyph: str, ink: str = "muted") -> QIcon:
    return _icon(glyph, colour(ink).name())


def paint_glyph(painter: QPainter, box: QRect, glyph: str, ink: str) -> None:
    _renderer(glyph, colour(ink).name()).render(painter, QRectF(box))


def paint_box(
    painter: QPainter, box: QRect, fill: str, radius: float, outline: str | None = None
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colour(outline or "transparent"))
    painter.setBrush(colour(fill))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def paint_line(
    painter: QPainter, box: QRect, text: str, font: QFont, ink: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """Paint text on one line, shortened to fit."""
    painter.setFont(font)
    painter.setPen(colour(ink))
    line = " ".join(text[:400].split())
    shown = QFontMetrics(font).elidedText(line, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, align, shown)


def use_pictures(by_name: Mapping[str, bytes]) -> bool:
    """These PNGs are the avatars from now on. Returns whether that changes any."""
    is_change = by_name != _pictures
    _pictures.clear()
    _pictures.update(by_name)
    return is_change


def has_picture(name: str) -> bool:
    return name in _pictures


def paint_avatar(painter: QPainter, box: QRect, name: str) -> None:
    """Paint a disc: the name's picture, or its first letter in a colour that follows from it."""
    if png := _pictures.get(name):
        pixels = round(box.width() * painter.device().devicePixelRatioF())
        painter.drawPixmap(box, _disc(png, pixels))
        return
    hue = _AVATAR_HUES[zlib.crc32(name.encode()) % len(_AVATAR_HUES)]
    shade = QLinearGradient(box.topLeft(), box.bottomRight())
    shade.setColorAt(0, _shade((hue + 14) % 360, 150, 232))
    shade.setColorAt(1, _shade(hue, 190, 190))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(shade)
    painter.drawEllipse(box)
    font = painter.font()
    font.setPixelSize(round(box.height() * 0.44))
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.setPen(colour("white"))
    painter.drawText(box, CENTRE, _first_letter(name).upper())
    painter.restore()


@lru_cache(maxsize=64)
def _disc(png: bytes, pixels: int) -> QPixmap:
    picture, disc = QPixmap(), QPixmap(pixels, pixels)
    picture.loadFromData(png)
    disc.fill(Qt.GlobalColor.transparent)
    with QPainter(disc) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation))
        painter.drawEllipse(disc.rect())
    return disc


def _shade(hue: int, saturation: int, value: int) -> QColor:
    """Greens and cyans look lighter than other hues, so darken them to carry a white letter."""
    return QColor.fromHsv(hue, saturation, value - 55 * (60 < hue < 200))


def _first_letter(name: str) -> str:
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Grapheme, name)
    utf16_units = max(finder.toNextBoundary(), 0)
    return name.encode("utf-16-le")[: 2 * utf16_units].decode("utf-16-le")


@cache
def _icon(glyph: str, ink: str) -> QIcon:
    result = QIcon()
    for scale in (1, 2, 3):
        pixmap = QPixmap(ICON_SIZE * scale, ICON_SIZE * scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _renderer(glyph, ink).render(painter)
        result.addPixmap(pixmap)
    return result


@cache
def _renderer(glyph: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(
        f'<svg viewBox="0 0 24 24"><path d="{_glyphs()[glyph]}" fill="none" stroke="{ink}"'
        ' stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'.encode()
    )


@cache
def _glyphs() -> dict[str, str]:
    return json.loads(paths.resource("icons", "glyphs.json").read_bytes())
