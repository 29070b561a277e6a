import pytest

from desktop_chat.ui.startup.input_methods import reach_fcitx


@pytest.mark.parametrize(
    ("environment", "module"),
    [
        ({"QT_IM_MODULE": "fcitx"}, "ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "ibus"),
        ({"XMODIFIERS": "@im=fcitx", "WAYLAND_DISPLAY": "wayland-0"}, None),
        ({"XMODIFIERS": "@im=fcitx", "QT_IM_MODULE": "compose"}, "compose"),
        ({}, None),
    ],
)
def test_only_fcitx_is_sent_through_ibus(environment, module):
    reach_fcitx(environment)
    assert environment.get("QT_IM_MODULE") == module
