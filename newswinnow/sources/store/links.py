"""Every address found, with how it ended. A link with a `due_at` is still to be fetched."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update

from harvester.results import Link, Outcome
from newswinnow.moments import now
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.keys import address_key
from newswinnow.storage.tables import links

# The platform's own outcomes, beside the harvester's.
PENDING = "pending"
OLDER = "older"  # in the archive, past the source's backfill
DUPLICATE = "duplicate"
CRASHED = "crashed"  # every attempt ended its worker or raised

_UNFETCHED = (OLDER, Outcome.OFF_SITE, Outcome.EXCLUDED)
_CHUNK = 5000  # keys in one statement


@dataclass(frozen=True, slots=True)
class DueLink:
    id: int
    url: str
    backfill: bool
    followed: bool
    attempts: int
    reads: int
    article_id: int | None


_OF_SOURCE = links.c.source_id == bindparam("source")
_NEXT = (
    select(links.c.id)
    .where(_OF_SOURCE, links.c.due_at <= bindparam("now"))
    .order_by(links.c.backfill, links.c.attempts, links.c.id)
    .limit(1)
)
_TAKE = (
    update(links)
    .where(links.c.id == _NEXT.scalar_subquery())
    .values(attempts=links.c.attempts + 1)
    .returning(*(links.c[field.name] for field in fields(DueLink)))
)
_CHANGE = update(links).where(links.c.id == bindparam("link"))
_LEFT = select(func.min(links.c.due_at), func.count().filter(~links.c.backfill)).where(
    _OF_SOURCE, links.c.due_at.is_not(None)
)
_ANY_OLDER = select(links.c.id).where(_OF_SOURCE, links.c.outcome == OLDER).limit(1)
_KNOWN = select(links.c.key, links.c.outcome, links.c.fetched_at).where(
    links.c.key.in_(bindparam("keys", expanding=True))
)


def _taken_over(insert: Upsert) -> Upsert:
    names = ("source_id", "url", "backfill", "outcome", "due_at")
    return insert.on_conflict_do_update(
        index_elements=["key"],
        set_={name: insert.excluded[name] for name in names},
        where=links.c.fetched_at.is_(None) & (links.c.outcome != PENDING),
    )


def record(
    connection: Connection,
    source_id: int,
    found: Iterable[Link],
    *,
    since: datetime | None,
    followed: bool = False,
) -> int:
    """Add the links that are new, and count those to be fetched now.

    `since` is when the source was last read, if ever. An address has one row, whichever sources list it:
    one that another source ruled out, or that so far lay in the archive, passes to the source that wants it.
    """
    moment = now()
    by_key: dict[str, Link] = {}
    for link in found:
        by_key.setdefault(address_key(link.url), link)
    keys = list(by_key)
    known = {
        row.key: row
        for start in range(0, len(keys), _CHUNK)
        for row in connection.execute(_KNOWN, {"keys": keys[start : start + _CHUNK]})
    }
    rows = []
    for key, link in by_key.items():
        old = link.archive and (key in known or not _appeared(link, since))
        outcome = link.ruled_out or (OLDER if old else PENDING)
        if (row := known.get(key)) and not _gives_way(row.outcome, row.fetched_at, outcome):
            continue
        rows.append(
            {
                "key": key,
                "source_id": source_id,
                "url": link.url,
                "found_at": moment,
                "dated": link.date,
                "backfill": False,
                "followed": followed,
                "outcome": outcome,
                "due_at": moment if outcome == PENDING else None,
            }
        )
    if rows:
        connection.execute(upsert(connection, links, _taken_over), rows)
    return sum(row["outcome"] == PENDING for row in rows)


def _appeared(link: Link, since: datetime | None) -> bool:
    """Whether an entry is news although it is days old, because the source went unread that long."""
    return since is not None and link.date is not None and link.date > since - timedelta(days=1)


def _gives_way(outcome: str, fetched_at: datetime | None, new_outcome: str) -> bool:
    return (
        fetched_at is None
        and outcome in _UNFETCHED
        and new_outcome in (PENDING, OLDER)
        and new_outcome != outcome
    )


def start_backfill(connection: Connection, source_id: int, allowed: int) -> int:
    """Make the newest archive links due, until `allowed` have been in all, and count them."""
    if connection.scalar(_ANY_OLDER, {"source": source_id}) is None:
        return 0
    taken = connection.execute(select(func.count()).where(links.c.source_id == source_id, links.c.backfill))
    room = allowed - taken.scalar_one()
    if room <= 0:
        return 0
    older = select(links.c.id).where(links.c.source_id == source_id, links.c.outcome == OLDER)
    newest = older.order_by(links.c.dated.desc().nulls_last(), links.c.id).limit(room)
    promote = update(links).where(links.c.id.in_(newest)).values(backfill=True, outcome=PENDING, due_at=now())
    return connection.execute(promote).rowcount


def take(connection: Connection, source_id: int) -> DueLink | None:
    """The source's most urgent link. The attempt counts now, in case the fetch never returns."""
    row = connection.execute(_TAKE, {"source": source_id, "now": now()}).first()
    return DueLink(*row) if row else None


def change(connection: Connection, link: DueLink, **values: Any) -> None:
    connection.execute(_CHANGE, {"link": link.id, **values})


def settle(connection: Connection, link: DueLink, **values: Any) -> None:
    """Record a fetch. Unless `values` say otherwise, the link is finished."""
    change(connection, link, **{"attempts": 0, "due_at": None, "fetched_at": now(), **values})


def next_due(connection: Connection, source_id: int) -> tuple[datetime, bool] | None:
    """When the source's next link is due, and whether only its backfill is left."""
    due_at, new = connection.execute(_LEFT, {"source": source_id}).one()
    return (due_at, not new) if due_at else None


def hasten(connection: Connection, source_ids: Collection[int]) -> None:
    """Make links that wait for a retry due now."""
    waiting = update(links).where(links.c.source_id.in_(source_ids), links.c.due_at > now())
    connection.execute(waiting.values(due_at=now()))


def start_rereads(connection: Connection) -> set[int]:
    """Make due the articles that are to be read again, and name their sources."""
    moment = now()
    ripe = update(links).where(links.c.reread_at <= moment).values(due_at=moment, reread_at=None)
    return set(connection.scalars(ripe.returning(links.c.source_id)))


def drop_fruitless(connection: Connection, source_ids: Collection[int]) -> None:
    """Forget the addresses that gave no article, so that whichever source lists them tries anew."""
    connection.execute(delete(links).where(links.c.source_id.in_(source_ids), links.c.reads == 0))


def outcomes(connection: Connection, source_id: int, since: datetime | None = None) -> dict[str, int]:
    """Count the source's links by outcome: all of them, or those found or fetched since a moment."""
    query = (
        select(links.c.outcome, func.count()).where(links.c.source_id == source_id).group_by(links.c.outcome)
    )
    if since:
        query = query.where((links.c.found_at >= since) | (links.c.fetched_at >= since))
    return dict(connection.execute(query).all())


@dataclass(frozen=True, slots=True)
class FetchedLink:
    url: str
    outcome: str
    detail: str | None
    fetched_at: datetime


_LATEST = (
    select(*(links.c[field.name] for field in fields(FetchedLink)))
    .where(_OF_SOURCE, links.c.fetched_at.is_not(None))
    .order_by(links.c.fetched_at.desc())
    .limit(20)
)


def latest(connection: Connection, source_id: int) -> list[FetchedLink]:
    """The twenty links fetched last, newest first."""
    return [FetchedLink(*row) for row in connection.execute(_LATEST, {"source": source_id})]


def stop_rereading(connection: Connection, article_ids: Collection[int]) -> None:
    theirs = update(links).where(links.c.article_id.in_(article_ids))
    connection.execute(theirs.values(due_at=None, reread_at=None))


def reread(connection: Connection, article_ids: Collection[int]) -> None:
    """Have the address that gave each of the articles read again now."""
    theirs = links.c.article_id.in_(article_ids) & (links.c.outcome != DUPLICATE) & links.c.due_at.is_(None)
    connection.execute(update(links).where(theirs).values(reread_at=now()))


def note_article(connection: Connection, url: str, article_id: int, outcome: str) -> None:
    """Record that an address which was taken for a listing holds an article after all."""
    mistaken = (links.c.key == address_key(url)) & (links.c.outcome == Outcome.LISTING)
    connection.execute(
        update(links).where(mistaken).values(outcome=outcome, detail=None, article_id=article_id, reads=1)
    )
