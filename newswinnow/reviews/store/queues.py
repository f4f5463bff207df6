"""The stories of each queue, in order. A queue is read from the stories' rows, and stores nothing."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, exists, func, or_, select, text, tuple_

from newswinnow.accounts.users import Person, Role
from newswinnow.labels import SourceRole
from newswinnow.moments import now
from newswinnow.reviews.queues.scope import SET_ASIDE, QueueScope, QueueState
from newswinnow.reviews.queues.turns import TOP, Place, QueueEntry
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import actions, articles, sources, stories, users
from newswinnow.storage.tables.story_tables import PASSED_OVER, WAITING

_LONGEST_AGE = timedelta(days=36_500)
_READ_AT_ONCE = 200
_LATELY = 2000  # actions: more than one decision makes

_REVIEWERS = select(users.c.id, users.c.name).where(~users.c.disabled, users.c.role != Role.VIEWER)
# The stories of someone who can no longer review are everyone's again.
_IS_NOBODYS = func.coalesce(stories.c.assignee_id, 0).not_in(_REVIEWERS.with_only_columns(users.c.id))
_IS_UNSETTLED = stories.c.waiting | (stories.c.review_id.is_(None) & ~stories.c.dismissed)
_IS_READABLE = stories.c.article_id.is_not(None)  # false from an article's deletion until `tidy`


def _is_from(role: SourceRole) -> ColumnElement[bool]:
    return stories.c.source_id.in_(select(sources.c.id).where(sources.c.role == role))


_HAS_CROSSED = exists().where(
    articles.c.story_id == stories.c.id,
    articles.c.source_id == sources.c.id,
    sources.c.role == SourceRole.ORDINARY,
)
# The role in whose queue a waiting story is, or `ordinary` for the main queue.
_QUEUE = case(
    (stories.c.urgent, SourceRole.ORDINARY.value),
    (~or_(*map(_is_from, SET_ASIDE)), SourceRole.ORDINARY.value),
    ((stories.c.outlets > 1) & _HAS_CROSSED, SourceRole.ORDINARY.value),
    *((_is_from(role), role.value) for role in SET_ASIDE),
)


def entries(
    connection: Connection,
    scope: QueueScope,
    among: Collection[int] | None,
    below: Place = TOP,
    free_for: int | None = None,
    seen_by: datetime | None = None,
) -> Iterator[QueueEntry]:
    """Yield a queue's stories from a place down. `among` has the stories that its search found.

    Reviewed stories come in the order of their reviews. `free_for` leaves out those assigned to other
    users, and `seen_by` those that came, or were first triggered, after that moment.
    """
    is_open = scope.state == QueueState.OPEN
    order = (stories.c.rank if is_open else stories.c.review_id, stories.c.id)
    listed = _listed(scope, among).add_columns(*order, stories.c.source_id, stories.c.article_id)
    if free_for:
        listed = listed.where(_IS_NOBODYS | (stories.c.assignee_id == free_for))
    if seen_by:
        listed = listed.where(func.coalesce(stories.c.queued_at, stories.c.first_seen) <= seen_by)
    listed = listed.where(_IS_READABLE).order_by(*(each.desc() for each in order))
    size = _READ_AT_ONCE if among is None else len(among) + 1
    while True:
        bound = tuple_(below.rank if is_open else int(below.rank), below.story_id)
        rows = connection.execute(listed.where(tuple_(*order) < bound).limit(size)).all()
        for rank, story_id, source_id, article_id in rows:
            below = Place(float(rank), story_id)
            yield QueueEntry(below, source_id if is_open else story_id, article_id)  # reviews take no turns
        if len(rows) < size:
            return
        size *= 4


def count(connection: Connection, scope: QueueScope, among: Collection[int] | None) -> int:
    return connection.execute(_listed(scope, among).add_columns(func.count())).scalar_one()


def count_by_role(connection: Connection) -> dict[str, int]:
    """Return how many stories wait in each role's queue. The main queue is that of `ordinary`."""
    counted = select(*(func.count().filter(_QUEUE.in_([role.value])) for role in SET_ASIDE), func.count())
    *aside, total = connection.execute(counted.select_from(stories).where(text(WAITING))).one()
    return {SourceRole.ORDINARY: total - sum(aside), **dict(zip(SET_ASIDE, aside, strict=True))}


def count_assigned(connection: Connection, user_id: int) -> int:
    theirs = select(func.count()).where(text(WAITING), stories.c.assignee_id == user_id)
    return connection.execute(theirs).scalar_one()


def highest(connection: Connection, limit: int, assignee_id: int | None = None) -> dict[int, datetime]:
    """Return the waiting stories that rank highest, of anyone's or one user's, each with its `last_seen`."""
    waiting = select(*stories.c["id", "last_seen"]).where(text(WAITING)).order_by(stories.c.rank.desc())
    theirs = waiting.where(stories.c.assignee_id == assignee_id) if assignee_id else waiting
    return dict(connection.execute(theirs.limit(limit)).all())


def reopened(connection: Connection, limit: int) -> set[int]:
    """Return unsettled stories that the index may hold as reviewed or dismissed."""
    acted_on = select(actions.c.story_id).order_by(actions.c.id.desc()).limit(_LATELY)
    lately = select(stories.c.id).where(stories.c.id.in_(acted_on), _IS_UNSETTLED)
    again = select(stories.c.id).where(text(WAITING), stories.c.review_id + 0 > 0)  # `+ 0` picks the index
    return {*connection.scalars(lately), *connection.scalars(again.limit(limit))}


def draw(
    connection: Connection, age: timedelta | None, after: float, taken: Collection[int]
) -> tuple[float, QueueEntry] | None:
    """Return the next lot of the random sample, and the unflagged story that has it."""
    passed_over = select(*stories.c["lot", "rank", "id", "source_id", "article_id"]).where(
        text(PASSED_OVER), _IS_READABLE, ~stories.c.waiting, ~stories.c.dismissed, stories.c.id.not_in(taken)
    )
    drawn = passed_over.where(stories.c.lot > after, *_within(stories.c.first_seen, age))
    row = connection.execute(drawn.order_by(stories.c.lot).limit(1)).first()
    return (row.lot, QueueEntry(Place(row.rank, row.id), row.source_id, row.article_id)) if row else None


def assignees(connection: Connection, story_ids: Sequence[int]) -> dict[int, Person]:
    """Return each story's assignee, if it has one who can still review."""
    theirs = _REVIEWERS.add_columns(stories.c.id).join_from(stories, users).where(stories.c.id.in_(story_ids))
    return {story_id: Person(user_id, name) for user_id, name, story_id in connection.execute(theirs)}


def _listed(scope: QueueScope, among: Collection[int] | None) -> Selection:
    query = select().select_from(stories).where(*_within(stories.c.last_seen, scope.age))
    if scope.assignee_id is not None:
        query = query.where(stories.c.assignee_id == scope.assignee_id if scope.assignee_id else _IS_NOBODYS)
    if among is not None:
        query = query.where(stories.c.id.in_(among))
    if scope.state == QueueState.OPEN and among is None:
        return query.where(text(WAITING), _QUEUE.in_([scope.role or SourceRole.ORDINARY]))
    query = query.where(_is_from(scope.role)) if scope.role else query
    return query.where(_IS_UNSETTLED if scope.state == QueueState.OPEN else stories.c.review_id.is_not(None))


def _within(moment: ColumnElement[Any], age: timedelta | None) -> list[ColumnElement[bool]]:
    return [moment >= now() - min(age, _LONGEST_AGE)] if age else []
