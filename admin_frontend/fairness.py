"""A deadline for each request and a limit on downloads, so that no reader takes every thread."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from flask import Flask, current_app, request

from admin_frontend.current import installation, user
from newswinnow import deadline
from newswinnow.errors import Unavailable

MAX_DOWNLOADS = 16  # half of the threads
MAX_DOWNLOADS_OF_USER = 8
_PATIENCE = 30  # times the usual deadline, for a change, and for an export's first bytes


class _Downloads:
    """A download holds a thread for as long as its client takes to read it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: Counter[int] = Counter()

    @contextmanager
    def turn(self, user_id: int) -> Iterator[None]:
        with self._lock:
            if self._running[user_id] >= MAX_DOWNLOADS_OF_USER:
                raise Unavailable(
                    f"You have {MAX_DOWNLOADS_OF_USER} downloads running; let one finish, or end it."
                )
            if self._running.total() >= MAX_DOWNLOADS:
                raise Unavailable("Too many downloads are running; try again in a moment.")
            self._running[user_id] += 1
        try:
            yield
        finally:
            with self._lock:
                self._running[user_id] -= 1


def streamed(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Return the chunks as one of the user's downloads. A fault in making the first is raised here."""
    turn = current_app.extensions["downloads"].turn(user.id)
    if usual := deadline.current.get():
        deadline.current.set(replace(usual, seconds=usual.seconds * _PATIENCE, patient=True))

    def stream() -> Iterator[bytes]:
        with turn:
            first = next(chunks, b"")
            yield b""
            yield first
            yield from chunks

    started = stream()
    next(started)
    return started


def install(app: Flask) -> None:
    app.extensions["downloads"] = _Downloads()

    @app.before_request
    def start_deadline() -> None:
        seconds = installation().settings.web_timeout.total_seconds()
        if request.method in ("GET", "HEAD"):
            has_gone = request.environ.get("waitress.client_disconnected", lambda: False)
            deadline.current.set(deadline.Deadline(seconds, has_gone))
        else:  # a change is finished even if its client has gone
            deadline.current.set(deadline.Deadline(seconds * _PATIENCE, patient=True))

    @app.teardown_request
    def end_deadline(_: BaseException | None) -> None:
        deadline.current.set(None)
