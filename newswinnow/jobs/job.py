"""A job, and the ways in which a run of it can end."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum

MAX_ATTEMPTS = 5
SUSPECT_ATTEMPTS = 2  # then a job leaves its batch, lest one that kills its worker take the others along


class Priority(IntEnum):
    """The lowest goes first. A new article's is its source's turn, which lies between these."""

    NEW = 0
    LAST_TURN = 100
    LOOK_BACK = 500  # stored articles that a fresh fact-check may concern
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


def may_start(attempt: int, beside: Collection[int]) -> bool:
    """Return whether a job may make this attempt in a worker whose other jobs are on the attempts `beside`.

    A worker's death costs every job in it an attempt, and they come due again together. So no last attempt
    shares a worker with another suspect, and only the job that does the killing ends up dead.
    """
    if attempt <= SUSPECT_ATTEMPTS:
        return True
    suspects = [each for each in beside if each > SUSPECT_ATTEMPTS]
    return not suspects or MAX_ATTEMPTS not in (attempt, *suspects)
