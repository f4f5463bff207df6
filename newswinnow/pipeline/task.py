"""What a kind of job has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from newswinnow.installation import Installation
from newswinnow.pipeline.tools import Tools
from newswinnow.settings import Settings
from newswinnow.storage.jobs import Ending, Kind


class Task(ABC):
    """The handler of one kind of job, the same on one machine and under Celery."""

    kind: ClassVar[Kind]
    batch: ClassVar[int] = 1  # subjects in one run

    def __init__(self, installation: Installation, tools: Tools) -> None:
        self.installation, self.database, self.tools = installation, installation.database, tools

    @classmethod
    def slots(cls, settings: Settings) -> int:
        """How many runs one worker has going at once."""
        return 1

    def prepare(self) -> None:  # noqa: B027
        """Ask for the tools that runs need. While this raises `Unavailable`, no job is claimed."""

    @abstractmethod
    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        """Do the work, in a way that is harmless to repeat. A subject left out of the answer is done.

        `Unavailable` hands the jobs back; any other exception costs each an attempt.
        """
