"""Starting and ending the application."""

import os
import signal
import sys

from PySide6.QtWidgets import QApplication

from desktop_chat.core import paths
from desktop_chat.ui.kit import app_icon
from desktop_chat.ui.services import TITLE
from desktop_chat.ui.startup import SingleInstance, keep_responsive, reach_fcitx
from desktop_chat.ui.window import MainWindow
from desktop_chat.ui.worker import readable


def make_application() -> QApplication:
    reach_fcitx(os.environ)
    app = QApplication(sys.argv[:1])
    app.setApplicationName(paths.APP_NAME)
    app.setApplicationDisplayName(TITLE)
    app.setDesktopFileName(paths.APP_NAME)
    app.setWindowIcon(app_icon())
    app.setStyle("Fusion")
    return app


def run() -> int:
    """Open the window, and return the exit status once it has closed."""
    app = make_application()
    instance = SingleInstance()
    if not instance.claim():
        return 0
    window = MainWindow()
    services = window.services
    keep_responsive(services.worker)
    instance.knocked.connect(window.come_forward)
    sys.excepthook = lambda _kind, error, _trace: services.banner.warn(str(readable(error)))
    # Python's own handler would not run until the next event, and an idle window has none.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    status = app.exec()
    instance.release()
    window.shut_down()
    return status
