"""A job, and the ways in which a run of it can end."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum

MAX_ATTEMPTS = 5


class Priority(IntEnum):
    """The lowest goes first. A new article's is its source's turn, which lies between these."""

    NEW = 0
    LAST_TURN = 100
    BACKGROUND = 1000  # backfills, imports, rescoring


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    SKIPPED = "skipped"
    DEAD = "dead"


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    subject: int
    attempts: int
    lease: str


@dataclass(frozen=True, slots=True)
class Ending:
    """How a run of a job ended. `WAITING` asks for another, at `due_at`."""

    state: JobState = JobState.DONE
    detail: str | None = None
    due_at: datetime | None = None
    attempts: int = 0
    priority: Priority | None = None
