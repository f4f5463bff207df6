"""What the desk has reviewed, and what waits."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Double, func, select, text, type_coerce

from newswinnow.reviews.history import ActionKind
from newswinnow.storage.records import Record
from newswinnow.storage.tables import actions, stories, users
from newswinnow.storage.tables.story_tables import PASSED_OVER, WAITING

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


def reviews_made(connection: Connection, since: datetime) -> Sequence[Record]:
    """Return the `reviewer`, the `label` and the seconds `waited` of each review made since a moment.

    Those that were undone are left out, and only one that still stands has a wait.
    """
    waited = type_coerce(actions.c.at, Double) - type_coerce(stories.c.queued_at, Double)
    stands = (stories.c.id == actions.c.story_id) & (stories.c.review_id == actions.c.id + 0)
    query = (
        select(users.c.name.label("reviewer"), actions.c.label, waited.label("waited"))
        .select_from(actions.join(users, users.c.id == actions.c.user_id).outerjoin(stories, stands))
        .where(actions.c.at >= since, actions.c.kind == ActionKind.REVIEW, ~actions.c.undone)
    )
    return connection.execute(query).all()


def backlog(connection: Connection, moments: Iterable[datetime]) -> Record:
    """Return how many stories wait, since when the first does, and how many did so before each moment."""
    before = (func.count().filter(stories.c.queued_at < moment) for moment in moments)
    query = select(func.count(), func.min(stories.c.queued_at), *before).where(text(WAITING))
    return connection.execute(query).one()
