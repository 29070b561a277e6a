"""Light and dark colours, and the text size."""

import json
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from desktop_chat.core import paths
from desktop_chat.ui.kit.styling import styler

_TEXT_SIZES = {"small": 0.87, "body": 1.0, "heading": 1.2, "title": 1.65}
_SMALLEST_BODY_PT = 10.5
_PALETTE = {
    QPalette.ColorRole.Window: "page",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Base: "field",
    QPalette.ColorRole.AlternateBase: "card",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Button: "field",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.Highlight: "accent",
}
_colours: dict[str, str] = {}


def apply_theme(choice: str, text_percent: int) -> None:
    """Start restyling the application. `choice` is "light", "dark" or "system"."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if choice == "system":
        choice = "dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    _colours.update(json.loads(_resource("themes.json"))[choice])
    system_pt = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).pointSizeF()
    body_pt = max(system_pt, _SMALLEST_BODY_PT) * text_percent / 100
    sizes = {name: f"{body_pt * share:.1f}" for name, share in _TEXT_SIZES.items()}
    sheet = Template(_resource("style.qss")).substitute(
        _colours, **sizes, icons=paths.resource("icons").as_posix()
    )
    if sheet == styler().sheet:
        return
    palette = QPalette(colour("field"), colour("page"))
    for role, name in _PALETTE.items():
        palette.setColor(role, colour(name))
    palette.setColor(QPalette.ColorRole.HighlightedText, colour("white"))
    app.setPalette(palette)
    styler().use(sheet)


def colour(name: str) -> QColor:
    """A colour of the theme in use, or any colour that Qt can name."""
    return QColor(_colours.get(name, name))


def small_font(body: QFont, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    font = QFont(body)
    font.setPointSizeF(body.pointSizeF() * _TEXT_SIZES["small"])
    font.setWeight(weight)
    return font


@cache
def _resource(name: str) -> str:
    return paths.resource("ui", name).read_text(encoding="utf-8")
