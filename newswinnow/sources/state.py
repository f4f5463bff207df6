"""A source's state: its health, unless it is paused."""

from enum import StrEnum


class Health(StrEnum):
    """What the last crawls showed. The worst comes first."""

    FAILING = "failing"
    BLOCKED = "blocked"
    QUIET = "quiet"
    NEW = "new"
    WORKING = "working"


PAUSED = "paused"
STATES = (*(health.value for health in Health), PAUSED)
TROUBLES = (Health.FAILING, Health.BLOCKED, Health.QUIET)


def state_of(health: str, paused: bool) -> str:
    return PAUSED if paused else health
