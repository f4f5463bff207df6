"""The article that each analyst opened last."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, select

from newswinnow.accounts.users import Person
from newswinnow.moments import now
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.tables import articles, openings, users

OPEN_FOR = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class Opening:
    user: Person
    story_id: int
    at: datetime


_OPENINGS = (
    select(users.c.id, users.c.name, articles.c.story_id, openings.c.at)
    .select_from(openings.join(users).join(articles))
    .where(~users.c.disabled)
    .order_by(openings.c.at)
)


def record(connection: Connection, user_id: int, article_id: int) -> None:
    row = {"user_id": user_id, "article_id": article_id, "at": now()}
    connection.execute(upsert(connection, openings, _replaced), row)


def forget(connection: Connection, user_id: int) -> None:
    connection.execute(delete(openings).where(openings.c.user_id == user_id))


def current(connection: Connection) -> list[Opening]:
    """Return the story that each analyst at work has open."""
    rows = connection.execute(_OPENINGS.where(openings.c.at.between(now() - OPEN_FOR, now() + OPEN_FOR)))
    return [Opening(Person(row.id, row.name), row.story_id, row.at) for row in rows]


def _replaced(insert: Upsert) -> Upsert:
    return insert.on_conflict_do_update(
        index_elements=["user_id"], set_={name: insert.excluded[name] for name in ("article_id", "at")}
    )
