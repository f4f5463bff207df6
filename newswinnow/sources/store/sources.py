"""Sources, with their schedule and health."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from harvester.options import Render, Source
from newswinnow.jobs.job import Priority
from newswinnow.moments import format_duration, in_utc, now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import upsert
from newswinnow.storage.tables import articles, lists, sources

_SAFETY_NET = timedelta(hours=1)  # a poll whose job died is asked for again after this


class Health(StrEnum):
    NEW = "new"
    WORKING = "working"
    FAILING = "failing"
    BLOCKED = "blocked"
    QUIET = "quiet"


@dataclass(frozen=True, slots=True)
class StoredSource:
    id: int
    url: str
    name: str
    tags: list[str]
    interval: timedelta | None
    include: list[str]
    exclude: list[str]
    body_selector: str | None
    render: str
    backfill: int
    paused: bool
    added_at: datetime
    next_poll_at: datetime
    poll_wanted: bool
    pace: timedelta | None
    failures: int
    listings: list[str]
    polled_at: datetime | None
    succeeded_at: datetime | None
    last_article_at: datetime | None
    health: str
    cause: str | None
    list_id: int | None
    list_name: str | None

    @property
    def state(self) -> str:
        return "paused" if self.paused else self.health

    def to_json(self) -> dict[str, Any]:
        """The source as the command line and the API give it."""
        record = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, datetime):
                value = value.isoformat(timespec="seconds")
            elif isinstance(value, timedelta):
                value = format_duration(value)
            record[field.name.removesuffix("_name")] = value
        return {name: value for name, value in record.items() if name not in ("poll_wanted", "list_id")}

    def for_harvester(self) -> Source:
        return Source(
            self.url, tuple(self.include), tuple(self.exclude), self.body_selector, Render(self.render)
        )


_CURRENT = (
    select(*(sources.c[field.name] for field in fields(StoredSource)[:-1]), lists.c.name.label("list_name"))
    .outerjoin_from(sources, lists)
    .where(~sources.c.removed)
    .order_by(sources.c.id)
)
_ONE = _CURRENT.where(sources.c.id == bindparam("id"))
_MEMORY = select(sources.c.memory).where(sources.c.id == bindparam("id"))
_CHANGE = update(sources).where(sources.c.id.in_(bindparam("ids", expanding=True)))


def find(connection: Connection, *conditions: ColumnElement[bool]) -> list[StoredSource]:
    """The sources that have not been removed, oldest first."""
    return [StoredSource(**row) for row in connection.execute(_CURRENT.where(*conditions)).mappings()]


def get(connection: Connection, source_id: int) -> StoredSource | None:
    row = connection.execute(_ONE, {"id": source_id}).mappings().first()
    return StoredSource(**row) if row else None


def memory(connection: Connection, source_id: int) -> dict[str, Any]:
    """What the harvester wants back at the next poll."""
    return connection.execute(_MEMORY, {"id": source_id}).scalar_one()


def article_dates(connection: Connection, source_id: int) -> list[datetime]:
    """When the source's last twenty articles were published, or else first seen."""
    last = select(articles.c.published, articles.c.seen).where(articles.c.source_id == source_id)
    rows = connection.execute(last.order_by(articles.c.seen.desc()).limit(20))
    return [in_utc(published) if published else seen for published, seen in rows]


def change(connection: Connection, ids: Collection[int], values: Mapping[str, Any]) -> None:
    connection.execute(_CHANGE, {"ids": list(ids), **values})


def list_id(connection: Connection, name: str) -> int:
    """The id of the crawl list of that name in any letter case, which is made if need be."""
    existing = select(lists.c.id).where(func.lower(lists.c.name) == func.lower(name)).limit(1)
    if connection.scalar(existing) is None:
        connection.execute(upsert(connection, lists), {"name": name})
    return connection.execute(existing).scalar_one()


def request_polls(connection: Connection, which: ColumnElement[bool]) -> None:
    """Queue a poll of each source that matches and is not paused."""
    rows = connection.execute(
        update(sources)
        .where(which, ~sources.c.paused, ~sources.c.removed)
        .values(poll_wanted=True, next_poll_at=now() + _SAFETY_NET)
        .returning(sources.c.id, sources.c.host)
    )
    _harvest(connection, dict(rows.all()), Priority.NEW)


def request_fetches(connection: Connection, ids: Collection[int]) -> None:
    """Queue the sources for their due links alone."""
    rows = connection.execute(select(sources.c.id, sources.c.host).where(sources.c.id.in_(ids)))
    _harvest(connection, dict(rows.all()), Priority.BACKGROUND)


def _harvest(connection: Connection, hosts: Mapping[int, str], priority: Priority) -> None:
    announce(connection, Event.SOURCE_DUE, hosts, priority, lanes=hosts)
