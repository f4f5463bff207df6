"""A process's sign of life."""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from newswinnow.errors import Unavailable
from newswinnow.jobs.store import workers
from newswinnow.moments import now
from newswinnow.storage.database import Database

logger = logging.getLogger(__name__)

Part = tuple[str, str]  # a kind of job and a stage of it
# Work that is held up is soon tried again. If another process gets it, this one never sees it succeed.
PROBLEM_LAPSES_SECONDS = 90


class Heartbeat:
    """Reports to the database from a thread of its own, calling `also` each time, until `stop`.

    A fault in that thread sets `giving_up`, since a process without a heartbeat only looks alive.
    """

    def __init__(
        self,
        database: Database,
        role: str,
        giving_up: threading.Event,
        also: Callable[[], None] = lambda: None,
    ) -> None:
        self.model: str | None = None
        self._problems: dict[Part, str] = {}
        self._met_at: dict[Part, float] = {}
        self._name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
        self._database, self._role, self._also = database, role, also
        self._stopped = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(giving_up,), name=f"{role} heartbeat", daemon=True
        )
        self._thread.start()

    @property
    def problems(self) -> dict[Part, str]:
        """The problems that were met lately, and have not been cleared since."""
        lately = time.monotonic() - PROBLEM_LAPSES_SECONDS
        return {
            part: problem for part, problem in self._problems.copy().items() if self._met_at[part] > lately
        }

    def report(self, part: Part, problem: str | None) -> None:
        """Set or clear what keeps one part of the process from working, and log it when it changes."""
        if problem is None:
            if self._problems.pop(part, None) and not self.problems:
                logger.info("The %s process works again.", self._role)
            return
        if problem not in self._problems.copy().values():
            logger.warning("The %s process waits. %s", self._role, problem)
        self._met_at[part] = time.monotonic()
        self._problems[part] = problem

    @contextmanager
    def watching(self, part: Part) -> Iterator[None]:
        """Report `Unavailable` as the part's problem, and clear that once the block succeeds."""
        try:
            yield
        except Unavailable as error:
            self.report(part, str(error))
            raise
        self.report(part, None)

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join(1)

    def _run(self, giving_up: threading.Event) -> None:
        try:
            self._keep_beating()
        finally:
            giving_up.set()

    def _keep_beating(self) -> None:
        started = now()
        while not self._stopped.is_set():
            with suppress(Unavailable):  # the process's own loop meets the same trouble, and reports it
                self._also()
                problem = next(iter(self.problems.values()), None)
                with self._database.write() as connection:
                    workers.beat(
                        connection,
                        workers.Presence(self._name, self._role, started, now(), problem, self.model),
                    )
            self._stopped.wait(workers.HEARTBEAT.total_seconds())
        with suppress(Unavailable), self._database.write() as connection:
            workers.leave(connection, self._name)
