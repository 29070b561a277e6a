"""Running the endpoint on a thread of its own."""

import os
import socket
import threading

import uvicorn

from desktop_chat.core.errors import UserError
from desktop_chat.server.access import HOST, url_for
from desktop_chat.server.routes import Submit, make_application

_LAST_REPLIES_S = 2


class Listener:
    """It listens from the moment that it is made. Port 0 is any free one."""

    def __init__(self, submit: Submit, port: int) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise UserError(
                f"Cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}. "
                "Choose another port, or close the program that has it."
            ) from error
        self.port: int = self._socket.getsockname()[1]
        self.url = url_for(self.port)
        config = uvicorn.Config(
            make_application(submit),
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_LAST_REPLIES_S,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[self._socket]], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Wait until the port is free. Requests under way get a moment to finish."""
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()
