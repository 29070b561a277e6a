"""One window for each data folder: a second launch raises the first and ends."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from desktop_chat.core import paths

_ATTEMPTS = 30
_PAUSE_MS = 100


class SingleInstance(QObject):
    knocked = Signal()

    def __init__(self) -> None:
        super().__init__()
        digest = hashlib.sha256(os.fsencode(paths.home_folder().resolve())).hexdigest()
        self._name = f"{paths.APP_NAME}-{digest[:16]}"
        # Not in the data folder, which may be read-only, or be moved or erased while we run.
        temporary = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.TempLocation)
        self._lock = QLockFile(str(Path(temporary, f"{self._name}.lock")))
        self._lock.setStaleLockTime(0)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """True if this launch is to open the window; False once the open one has been told."""
        # The holder of the lock may not be listening yet, or may be on its way out.
        for _ in range(_ATTEMPTS):
            if self._lock.tryLock(0):
                QLocalServer.removeServer(self._name)
                self._server.listen(self._name)
                return True
            if self._knock():
                return False
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                break
            QThread.msleep(_PAUSE_MS)
        # The store is safe to share, so a second window is better than none.
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _knock(self) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._name)
        return socket.waitForConnected(_PAUSE_MS)

    def _answer(self) -> None:
        while socket := self._server.nextPendingConnection():
            socket.deleteLater()
        self.knocked.emit()
