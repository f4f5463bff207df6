"""What the desk has reviewed, and what waits."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select, text

from newswinnow.storage.tables import actions, stories
from newswinnow.storage.tables.story_tables import PASSED_OVER

_REVIEWED = stories.join(actions, stories.c.review_id == actions.c.id)


class ReviewGroup(NamedTuple):
    """The stories that have one label, and came to their review in one way."""

    label: str
    flagged: bool
    sampled: bool
    scored: bool
    stories: int


def review_groups(connection: Connection, since: datetime) -> list[ReviewGroup]:
    """Count the reviewed stories that were first seen since a moment."""
    kinds = (actions.c.label, actions.c.flagged, stories.c.sampled, stories.c.scored)
    recent = stories.c.review_id.is_not(None), stories.c.first_seen >= since
    query = select(*kinds, func.count()).select_from(_REVIEWED).where(*recent).group_by(*kinds)
    return [ReviewGroup(*row) for row in connection.execute(query)]


def count_passed_over(connection: Connection, since: datetime) -> int:
    """Count the stories first seen since a moment that were scored, and neither flagged nor reviewed."""
    query = select(func.count()).where(text(PASSED_OVER), stories.c.first_seen >= since)
    return connection.execute(query).scalar_one()
