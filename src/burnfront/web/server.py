"""Running the workbench on this machine alone."""

import os
import socket
import threading
import warnings
from collections.abc import Callable
from pathlib import Path

import uvicorn

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.web.app import create_app
from burnfront.web.outcomes import route_notices
from burnfront.web.session import Session

HOST, USUAL_PORT = "127.0.0.1", 8642


def serve(folder: Path, port: int | None, listening: Callable[[str, str], None]) -> None:
    """Serve the files under `folder` until interrupted.

    `listening` is given the page's address, and one that works only once, to start a browser with.
    Port 0 is any free one. With no port it is the usual one or, if that is taken, any.
    """
    session = Session(folder)
    config = uvicorn.Config(
        create_app(session),
        log_config=None,  # Uvicorn's own would close every other library's log handlers
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    with _listener(port) as listener, warnings.catch_warnings():
        warnings.simplefilter("always", BurnfrontWarning)
        warnings.showwarning = route_notices(warnings.showwarning)
        # Replies go out in two writes, and Nagle's algorithm would hold the second for 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        page = f"http://{HOST}:{listener.getsockname()[1]}/"
        addresses = [
            f"{page}?token={each}" for each in (session.access.token, session.access.ticket)
        ]
        threading.Thread(target=listening, args=addresses, daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listener(0)
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen on port {port} ({reason}); choose another.") from error
