"""The web process. It knows the front end only by its WSGI name."""

import gc
import socket
from pkgutil import resolve_name
from typing import Any

from waitress import create_server

from newswinnow.errors import InvalidInput
from newswinnow.installation import Installation

APPLICATION = "admin_frontend:create_app"
MAX_REQUEST_BYTES = 32_000_000
THREADS = 32  # more than downloads, slow searches and requests for scores may hold together
STALL_SECONDS = 300


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0].lower()
        raise InvalidInput(
            f"Cannot listen on {host}, port {port}: {reason}; choose another with --port."
        ) from None


def serve_web(installation: Installation, host: str, port: int) -> None:
    """Answer requests until the main thread is interrupted."""
    server = create_web_server(installation, host, port)
    gc.freeze()  # or a full collection walks all the loaded modules, and holds up a request for 100 ms
    server.run()


def create_web_server(installation: Installation, host: str, port: int) -> Any:
    listener = listen(host, port)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux then closes a connection whose client reads nothing
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_SECONDS * 1000)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    proxy = installation.settings.trusted_proxy
    return create_server(
        resolve_name(APPLICATION)(installation, address),
        sockets=[listener],
        threads=THREADS,
        channel_request_lookahead=1,  # by reading on, the server notices a client that hangs up
        ident="newswinnow",
        asyncore_use_poll=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        **(
            {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
            if proxy
            else {}
        ),
    )
