"""The table of sources: their settings, schedule and health. A removed source keeps its row."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from newswinnow.errors import NotFound
from newswinnow.inputs import is_id
from newswinnow.jobs.job import Priority
from newswinnow.labels import SourceRole
from newswinnow.moments import format_duration, in_utc, now
from newswinnow.pipeline.events import Event, announce
from newswinnow.sources.spec import SourceSpec
from newswinnow.sources.state import TROUBLES, state_of
from newswinnow.storage.database import upsert
from newswinnow.storage.keys import digest
from newswinnow.storage.tables import articles, lists, matches, sources

_SAFETY_NET = timedelta(hours=1)  # a poll whose job died is asked for again after this

_WATCHED = ~sources.c.paused & ~sources.c.removed
# An outlet that was never watched is not polled, but the pages of its tips are read again.
_NEVER_WATCHED = sources.c.removed & sources.c.polled_at.is_(None) & ~sources.c.poll_wanted
_TO_BE_ASKED = (sources.c.id == bindparam("id")) & (_WATCHED | _NEVER_WATCHED)
TROUBLED = sources.c.health.in_(TROUBLES) & _WATCHED  # for the stores that join this table


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredSource(SourceSpec):
    id: int
    name: str
    added_at: datetime
    next_poll_at: datetime
    poll_wanted: bool
    pace: timedelta | None
    failures: int
    listings: list[str]  # the feeds, sitemaps and pages that it is read from, under the API's name for them
    polled_at: datetime | None
    succeeded_at: datetime | None
    last_article_at: datetime | None
    health: str
    cause: str | None
    list_id: int | None

    @property
    def state(self) -> str:
        return state_of(self.health, self.paused)

    def to_json(self) -> dict[str, Any]:
        """Return the source as the command line and the API give it."""
        record: dict[str, Any] = {"id": self.id}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, datetime):
                value = value.isoformat(timespec="seconds")
            elif isinstance(value, timedelta):
                value = format_duration(value)
            record[field.name.removesuffix("_name")] = value
        return {name: value for name, value in record.items() if name not in ("poll_wanted", "list_id")}


class PollState(NamedTuple):
    """What a poll starts from."""

    memory: dict[str, Any]  # the harvester's
    cache_busters: list[str]
    asked_at: datetime | None


class KeyHolder(NamedTuple):
    """The source that has, or had, an address."""

    id: int
    removed: bool


_COLUMNS = {**dict(sources.c.items()), "list_name": lists.c.name.label("list_name")}
_EVERY = select(*(_COLUMNS[field.name] for field in fields(StoredSource))).outerjoin_from(sources, lists)
_CURRENT = _EVERY.where(~sources.c.removed).order_by(sources.c.id)
_TO_CRAWL = _EVERY.where(_TO_BE_ASKED)
_CHOSEN = sources.c.id.in_(bindparam("ids", expanding=True))
_SOME = _CURRENT.where(_CHOSEN)
_IS_TO_CRAWL = select(sources.c.id).where(_TO_BE_ASKED, sources.c.url == bindparam("url"))
_POLL_STATE = select(*sources.c[PollState._fields]).where(sources.c.id == bindparam("id"))
_CHANGE = update(sources).where(_CHOSEN)
_END_POLL = (
    update(sources)
    .where(sources.c.id == bindparam("source"), sources.c.asked_at.is_not_distinct_from(bindparam("asked")))
    .values(poll_wanted=False, asked_at=None)
)


def every(connection: Connection) -> list[StoredSource]:
    """Return the sources that have not been removed, oldest first."""
    return [StoredSource(**row) for row in connection.execute(_CURRENT).mappings()]


def load(connection: Connection, ids: Collection[int], *, lock: bool = False) -> list[StoredSource]:
    """Return those of the sources that have not been removed, oldest first."""
    query = _SOME.with_for_update(of=sources, key_share=True) if lock else _SOME
    rows = connection.execute(query, {"ids": list(filter(is_id, ids))})
    return [StoredSource(**row) for row in rows.mappings()]


def get(connection: Connection, source_id: int) -> StoredSource | None:
    return next(iter(load(connection, [source_id])), None)


def require(connection: Connection, source_id: int, *, lock: bool = False) -> StoredSource:
    for source in load(connection, [source_id], lock=lock):
        return source
    raise NotFound(f"There is no source {source_id}.")


def troubled(connection: Connection) -> list[StoredSource]:
    """Return the failing, blocked and quiet sources, in that order."""
    found = [StoredSource(**row) for row in connection.execute(_CURRENT.where(TROUBLED)).mappings()]
    return sorted(found, key=lambda source: TROUBLES.index(source.health))


def count_by_state(connection: Connection) -> Counter[str]:
    kinds = sources.c.health, sources.c.paused
    counts: Counter[str] = Counter()
    for health, paused, count in connection.execute(
        select(*kinds, func.count()).where(~sources.c.removed).group_by(*kinds)
    ):
        counts[state_of(health, paused)] += count
    return counts


def by_key(connection: Connection, keys: Collection[str]) -> dict[str, KeyHolder]:
    rows = connection.execute(select(*sources.c["key", "id", "removed"]).where(sources.c.key.in_(keys)))
    return {key: KeyHolder(source_id, removed) for key, source_id, removed in rows}


def to_crawl(connection: Connection, source_id: int) -> StoredSource | None:
    """Return the source, unless it has been paused or removed."""
    row = connection.execute(_TO_CRAWL, {"id": source_id}).mappings().first()
    return StoredSource(**row) if row else None


def is_still_to_crawl(connection: Connection, source: StoredSource) -> bool:
    """Return whether the source has been neither paused, nor removed, nor given another address."""
    return connection.scalar(_IS_TO_CRAWL, {"id": source.id, "url": source.url}) is not None


def poll_state(connection: Connection, source_id: int) -> PollState:
    return PollState(*connection.execute(_POLL_STATE, {"id": source_id}).one())


def end_poll(connection: Connection, source_id: int, asked_at: datetime | None) -> None:
    """Note that the source needs no poll, unless a user has asked for one since this one began."""
    connection.execute(_END_POLL, {"source": source_id, "asked": asked_at})


def article_dates(connection: Connection, source_id: int) -> list[datetime]:
    """Return when the source's last twenty articles were published, or else first seen."""
    last = select(articles.c.published, articles.c.seen).where(articles.c.source_id == source_id)
    rows = connection.execute(last.order_by(articles.c.seen.desc()).limit(20))
    return [in_utc(published) if published else seen for published, seen in rows]


def insert(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    """Add the rows whose keys are free."""
    if rows:
        connection.execute(upsert(connection, sources), rows)


def change(connection: Connection, ids: Collection[int], values: Mapping[str, Any]) -> None:
    connection.execute(_CHANGE, {"ids": list(ids), **values})
    if values.get("role") == SourceRole.FACT_CHECKER:  # the markup that is stored already is now believed
        announce(connection, Event.MARKUP_DUE, ids)
    if "role" in values:  # what a fact-checker quotes, it does not repeat
        matched = select(articles.c.id).join(matches).where(articles.c.source_id.in_(ids)).distinct()
        announce(connection, Event.MATCHES_CHANGED, connection.scalars(matched).all())


def free_key(connection: Connection, source_id: int) -> None:
    """Let another source take the address of a removed one."""
    change(connection, [source_id], {"key": digest("removed", str(source_id))})


def keep_former_name(connection: Connection, source_id: int, name: str) -> None:
    former = connection.execute(select(sources.c.former_names).where(sources.c.id == source_id)).scalar_one()
    change(connection, [source_id], {"former_names": [*former, name]})


def request_polls(connection: Connection, ids: Collection[int]) -> None:
    """Queue a poll, as asked for by a user, of each of the sources that is not paused."""
    _request_polls(connection, sources.c.id.in_(ids), asked_at=now())


def request_due_polls(connection: Connection) -> None:
    _request_polls(connection, sources.c.next_poll_at <= now())


def request_fetches(connection: Connection, ids: Collection[int]) -> None:
    """Queue the sources for their due links alone."""
    rows = connection.execute(select(sources.c.id, sources.c.host).where(sources.c.id.in_(ids)))
    _harvest(connection, dict(rows.all()), Priority.BACKGROUND)


def _request_polls(connection: Connection, which: ColumnElement[bool], **values: Any) -> None:
    rows = connection.execute(
        update(sources)
        .where(which, _WATCHED)
        .values(poll_wanted=True, next_poll_at=now() + _SAFETY_NET, **values)
        .returning(sources.c.id, sources.c.host)
    )
    _harvest(connection, dict(rows.all()), Priority.NEW)


def _harvest(connection: Connection, hosts: Mapping[int, str], priority: Priority) -> None:
    announce(connection, Event.SOURCE_DUE, hosts, priority, lanes=hosts)
