"""The web process. It knows the front end only by its WSGI name."""

import socket
from pkgutil import resolve_name

from waitress import create_server

from newswinnow.errors import InvalidInput
from newswinnow.installation import Installation

APPLICATION = "admin_frontend:create_app"
MAX_REQUEST_BYTES = 32_000_000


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
    listener = listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    proxy = installation.settings.trusted_proxy
    create_server(
        resolve_name(APPLICATION)(installation, address),
        sockets=[listener],
        threads=8,
        ident="newswinnow",
        asyncore_use_poll=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        **(
            {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
            if proxy
            else {}
        ),
    ).run()
