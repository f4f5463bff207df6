"""The kinds of process that do an installation's work."""

from enum import StrEnum


class Queue(StrEnum):
    HARVEST = "harvest"
    DETECT = "detect"


SCHEDULER = "scheduler"
ROLES = (SCHEDULER, *Queue)
