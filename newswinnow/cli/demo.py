"""`newswinnow demo`."""

import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from newswinnow.cli.lifetime import Stop
from newswinnow.cli.output import say
from newswinnow.cli.serve import Port, serve_until


def demo(
    port: Port = 8000,
    browser: Annotated[bool, typer.Option(help="Open the desk in a browser.")] = True,
) -> None:
    """Show the product at work on a dozen invented outlets, until Ctrl-C. Nothing is kept."""
    stop = Stop()
    from newswinnow.demo import desk
    from newswinnow.demo.sites import LOOPBACK, serving_sites
    from newswinnow.web import listen

    def welcome(link: str) -> None:
        while not stop.wait(0.2):
            with suppress(OSError), socket.create_connection((LOOPBACK, port)):
                say(f"The demo is running. This link signs you in: {link}")
                if browser:
                    webbrowser.open(link)
                return

    listen(LOOPBACK, port).close()
    with TemporaryDirectory(prefix="newswinnow-demo-") as home, serving_sites() as sites:
        desk.move_into(Path(home))
        link = f"http://{LOOPBACK}:{port}{desk.watch(sites)}"
        threading.Thread(target=welcome, args=(link,), daemon=True).start()
        serve_until(stop, LOOPBACK, port)
