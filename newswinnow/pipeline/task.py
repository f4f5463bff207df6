"""What a kind of job has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from newswinnow.installation import Installation
from newswinnow.storage.jobs import Ending, Kind


class Task(ABC):
    """The handler of one kind of job, the same on one machine and under Celery."""

    kind: ClassVar[Kind]
    batch: ClassVar[int] = 1  # subjects in one run
    slots = 1  # runs at once
    model: str | None = None  # the version of the one that it has loaded

    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.database = installation.database

    def prepare(self) -> None:  # noqa: B027
        """Load what runs need, once. While this raises `Unavailable`, no job is claimed."""

    @abstractmethod
    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        """Do the work, in a way that is harmless to repeat. A subject left out of the answer is done.

        `Unavailable` hands the jobs back; any other exception costs each an attempt.
        """

    def close(self) -> None:  # noqa: B027
        """Cut short the runs in progress, where that is possible."""
