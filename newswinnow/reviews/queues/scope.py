"""Which stories a queue holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from newswinnow.labels import SourceRole

SET_ASIDE = (SourceRole.UNRELIABLE, SourceRole.SATIRE)  # the roles that have a queue of their own


class QueueState(StrEnum):
    OPEN = "open"
    REVIEWED = "reviewed"


@dataclass(frozen=True, slots=True)
class QueueScope:
    """The main queue, that of a `role`, or with `q` the unreviewed stories that a search finds.

    `age` counts from a story's latest article, and `assignee_id` 0 is nobody. `sample` mixes unflagged
    stories into the main queue.
    """

    state: QueueState = QueueState.OPEN
    q: str = ""
    role: SourceRole | None = None
    age: timedelta | None = None
    assignee_id: int | None = None
    sample: bool = False

    @property
    def is_sampling(self) -> bool:
        return self.sample and self.state == QueueState.OPEN and not (self.q or self.role or self.assignee_id)


def crossed_from(roles: Sequence[str]) -> str | None:
    """Return the unreliable or satirical role from which outlets in this order led to an ordinary one."""
    if SourceRole.ORDINARY not in roles:
        return None
    return next((role for role in roles[: roles.index(SourceRole.ORDINARY)] if role in SET_ASIDE), None)
