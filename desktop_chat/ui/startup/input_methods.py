"""Letting input methods reach the window."""

from collections.abc import MutableMapping


def reach_fcitx(environment: MutableMapping[str, str]) -> None:
    """PySide6 has no plug-in for Fcitx, but Fcitx 5 also speaks IBus's protocol, by its portal."""
    named = environment.get("QT_IM_MODULE", "")
    if not named and "WAYLAND_DISPLAY" not in environment:
        named = environment.get("XMODIFIERS", "")
    if "fcitx" in named:
        environment.update(QT_IM_MODULE="ibus", IBUS_USE_PORTAL="1")
