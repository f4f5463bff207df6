"""The review queue: one row for each story, the highest score first."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, text, tuple_, update

from newswinnow import inputs
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.moments import now
from newswinnow.reviews.actions import Person
from newswinnow.storage import tables
from newswinnow.storage.database import Database
from newswinnow.storage.records import Record, Selection, row_by_id
from newswinnow.storage.tables import actions, stories, users
from newswinnow.storage.tables.story_tables import OPEN, PASSED_OVER
from newswinnow.stories.summaries import Spread, spreads, take_turn

SAMPLE_EVERY = 5  # rows
_LONGEST_AGE = timedelta(days=36_500)


class State(StrEnum):
    OPEN = "open"  # flagged or assigned, and not reviewed
    REVIEWED = "reviewed"


@dataclass(frozen=True, slots=True)
class Row(Spread):
    """`article` is the one to read: that with the highest score."""

    article: StoredArticle
    story_id: int
    review: str | None
    assignee: Person | None
    sampled: bool


@dataclass(frozen=True, slots=True)
class Page:
    """`total` leaves out the random sample, which has no end."""

    rows: list[Row]
    total: int
    cursor: str | None


class _Place(NamedTuple):
    rank: float
    id: int
    lot: float


# False from an article's deletion until `tidy`. Counts leave it out, or SQLite would take the wrong index.
_READABLE = stories.c.article_id.is_not(None)


def page(
    database: Database,
    *,
    state: State = State.OPEN,
    age: timedelta | None = None,
    assignee_id: int | None = None,
    sample: bool = False,
    limit: int = 25,
    cursor: str | None = None,
) -> Page:
    """With `sample`, every fifth open row is an unflagged story, drawn at random.

    `age` counts from a story's latest article, and `assignee_id` 0 is nobody.
    Reviewed stories come in the order of their reviews.
    """
    is_open = inputs.choice(State, state) is State.OPEN
    place = _Place(*inputs.read_cursor(cursor, float, int, float)) if cursor else None
    wanted = inputs.page_size(limit) // SAMPLE_EVERY if sample and is_open and not assignee_id else 0
    drawn = _draw(database, age, wanted, place.lot if place else 0)
    room = limit - len(drawn)
    rank = stories.c.score if is_open else stories.c.review_id
    listed = _listed(is_open, age, assignee_id)
    with database.read() as connection:
        total = connection.execute(listed.with_only_columns(func.count(stories.c.id))).scalar_one()
        listed = listed.where(_READABLE)
        if place:
            listed = listed.where(tuple_(rank, stories.c.id) < (place.rank, place.id))
        found = connection.execute(listed.order_by(rank.desc(), stories.c.id.desc()).limit(room + 1)).all()
        mixed = list(found[:room])
        for number, story in enumerate(drawn, start=1):
            mixed.insert(number * SAMPLE_EVERY - 1, story)
        rows = _rows(connection, mixed)
    if len(found) <= room:
        return Page(rows, total, None)
    last, lot = found[room - 1], drawn[-1].lot if drawn else place.lot if place else 0
    return Page(rows, total, inputs.write_cursor(getattr(last, rank.name), last.id, lot))


def following(
    database: Database,
    article_id: int,
    *,
    age: timedelta | None = None,
    assignee_id: int | None = None,
    sample: bool = False,
) -> int | None:
    """The article to open after this one, whether it was reviewed or skipped. None at the queue's end."""
    own = select(stories).select_from(
        tables.articles.outerjoin(stories, tables.articles.c.story_id == stories.c.id)
    )
    with database.read() as connection:
        story = row_by_id(connection, own, tables.articles, article_id, "article")
        listed = _listed(True, age, assignee_id).order_by(stories.c.score.desc(), stories.c.id.desc())
        if story.flagged or story.assignee_id:
            listed = listed.where(tuple_(stories.c.score, stories.c.id) < (story.score, story.id))
        after = connection.execute(listed.where(_READABLE).limit(1)).first()
        latest = select(actions.c.flagged).order_by(actions.c.id.desc()).limit(SAMPLE_EVERY - 1)
        sample_is_due = sum(connection.scalars(latest)) == SAMPLE_EVERY - 1
    if sample and not assignee_id:
        if after and sample_is_due and story.flagged and story.review_id:
            after = next(iter(_draw(database, age, 1, 0)), after)
        elif not after and story.sampled and not story.flagged:  # the sample is all that is left
            after = next(iter(_draw(database, age, 1, story.lot)), None)
    return after.article_id if after else None


def _listed(is_open: bool, age: timedelta | None, assignee_id: int | None) -> Selection:
    query = select(stories).where(text(OPEN) if is_open else stories.c.review_id.is_not(None))
    if assignee_id is not None:
        query = query.where(stories.c.assignee_id == (assignee_id if inputs.is_id(assignee_id) else None))
    return query.where(*_within(stories.c.last_seen, age))


def _within(moment: ColumnElement[Any], age: timedelta | None) -> list[ColumnElement[bool]]:
    return [moment >= now() - min(age, _LONGEST_AGE)] if age else []


def _draw(database: Database, age: timedelta | None, count: int, after: float) -> Sequence[Record]:
    """The unflagged stories with the lowest lots: the same until they are reviewed, and recorded as drawn."""
    if not count:
        return []
    passed_over = select(stories).where(
        text(PASSED_OVER), _READABLE, stories.c.assignee_id.is_(None), stories.c.lot > after
    )
    query = passed_over.where(*_within(stories.c.first_seen, age)).order_by(stories.c.lot).limit(count)
    with database.read() as connection:
        drawn = connection.execute(query).all()
    if new := [story.id for story in drawn if not story.sampled]:
        with database.write() as connection:
            take_turn(connection)
            connection.execute(update(stories).where(stories.c.id.in_(new)).values(sampled=True))
            return connection.execute(query).all()
    return drawn


def _rows(connection: Connection, found: Sequence[Record]) -> list[Row]:
    leads = {each.id: each for each in articles.load(connection, [story.article_id for story in found])}
    spread = spreads(connection, [story.id for story in found])
    assignees = users.c.id.in_({story.assignee_id for story in found} - {None})
    people = {
        row.id: Person(*row) for row in connection.execute(select(*users.c["id", "name"]).where(assignees))
    }
    return [
        Row(
            **asdict(spread[story.id]),
            article=lead,
            story_id=story.id,
            review=lead.review,
            assignee=people.get(story.assignee_id),
            sampled=story.sampled and not story.flagged,
        )
        for story in found
        if (lead := leads.get(story.article_id)) and story.id in spread
    ]
