"""What a kind of job has to provide."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from newswinnow.jobs.job import Ending
from newswinnow.settings import Settings


class Task(ABC):
    """The handler of one kind of job, the same on one machine and under Celery."""

    kind: ClassVar[str]
    batch: ClassVar[int] = 1  # subjects in one run
    fatal: ClassVar[tuple[type[Exception], ...]] = ()  # errors after which the worker makes way for a new one

    @classmethod
    def slots(cls, settings: Settings) -> int:
        """Return how many runs one worker has going at once."""
        return 1

    @property
    def model(self) -> str | None:
        """The version of the model that the worker has loaded, for its heartbeat to report."""
        return None

    def prepare(self) -> None:  # noqa: B027
        """Load what runs need. While this raises `Unavailable`, no job is claimed."""

    @abstractmethod
    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        """Do the work, in a way that is harmless to repeat. A subject left out of the answer is done.

        `Unavailable` hands the jobs back; any other exception costs each an attempt.
        """

    def interrupt(self) -> None:  # noqa: B027
        """Cut short the runs in flight, since the worker is stopping."""


class AsyncTask(Task):
    """A task whose runs mostly wait. They share the worker's event loop, and must not block it."""

    @abstractmethod
    async def run_async(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        """Do what `run` describes."""

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        return asyncio.run(self.run_async(subjects))
