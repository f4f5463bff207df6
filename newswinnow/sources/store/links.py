"""The addresses that sources list, with how each ended. A link with a `due_at` is still to be fetched."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, fields
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, select, text, update

from harvester.results import FeedItem, Link, Outcome
from newswinnow.jobs.job import Priority
from newswinnow.moments import now
from newswinnow.sources.crawling.pace import is_old
from newswinnow.storage.database import update_in_order, upsert
from newswinnow.storage.keys import address_key
from newswinnow.storage.records import Record
from newswinnow.storage.tables import articles, links, sources
from newswinnow.storage.tables.source_tables import FORGETTABLE

# The platform's own outcomes, beside the harvester's.
PENDING = "pending"
OLDER = "older"  # in the archive, past the source's backfill
DUPLICATE = "duplicate"
CRASHED = "crashed"  # every attempt ended its worker or raised

LEFT_OUT = (Outcome.OVER_LIMIT, Outcome.NO_ARTICLES)  # of a feed or sitemap that was not read in full
KEPT_UNLISTED = timedelta(days=90)

_UNFETCHED = (OLDER, Outcome.OFF_SITE, Outcome.EXCLUDED, *LEFT_OUT)
_NOTED_EVERY = timedelta(days=7)  # that a link is still listed, so that most polls write nothing
_LOOKED_FOR_EVERY = timedelta(days=1)  # a failed link that has left its feed
_CHUNK = 5000  # keys in one statement


@dataclass(frozen=True, slots=True)
class DueLink:
    id: int
    url: str
    outcome: str
    backfill: bool
    followed: bool
    attempts: int
    unanswered: int
    reads: int
    fetched_at: datetime | None
    article_id: int | None
    item: FeedItem | None

    def for_harvester(self) -> Link:
        return Link(self.url, item=self.item)


class Recorded(NamedTuple):
    new: int  # links that are now to be fetched for the first time
    shared: int  # links that another source has in hand, or got an article from


_OF_SOURCE = links.c.source_id == bindparam("source")
_NEXT = (
    select(links.c.id)
    .where(_OF_SOURCE, links.c.due_at <= bindparam("now"))
    .order_by(links.c.priority, links.c.attempts, links.c.id)
    .limit(1)
)
_TAKE = (
    update(links)
    .where(links.c.id == _NEXT.scalar_subquery())
    .values(attempts=links.c.attempts + 1, unanswered=links.c.unanswered + 1)
    .returning(*(links.c[field.name] for field in fields(DueLink)))
)
_CHANGE = update(links).where(links.c.id == bindparam("link"))
_TAKE_OVER = _CHANGE.where(links.c.outcome == bindparam("former_outcome"))
_NOTE_LISTED = update_in_order(links.c.id, links.c.id.in_(bindparam("ids", expanding=True)), wait=False)
_LEFT = select(func.min(links.c.due_at), func.min(links.c.priority)).where(
    _OF_SOURCE, links.c.due_at.is_not(None)
)
_ANY_OLDER = select(links.c.id).where(_OF_SOURCE, links.c.outcome == OLDER).limit(1)
_FIRST_RETRY = select(func.min(links.c.retry_at)).where(_OF_SOURCE, links.c.retry_at.is_not(None))
_BACKFILLED = select(func.count()).where(_OF_SOURCE, text("backfill"))  # as its partial index spells it
_KNOWN = (
    select(
        *links.c[
            "key", "id", "source_id", "outcome", "reads", "due_at", "retry_at", "fetched_at", "listed_at"
        ],
        (sources.c.paused | sources.c.removed).label("is_orphan"),
    )
    .join_from(links, sources)
    .where(links.c.key.in_(bindparam("keys", expanding=True)))
)


def record(
    connection: Connection,
    source_id: int,
    found: Mapping[str, Link],
    *,
    since: datetime | None,
    followed: bool = False,
    retry: bool = False,
) -> Recorded:
    """Note the links that a source lists, given by key.

    `since` is when the source was last read, if ever. An address has one row, whichever sources list it.
    One that has given no article passes to the source that wants it: at once if it was ruled out or its
    source is paused, and after a failure when its back-off has passed, or whenever `retry` is set.
    """
    moment, keys = now(), list(found)
    known = {
        row.key: row
        for start in range(0, len(keys), _CHUNK)
        for row in connection.execute(_KNOWN, {"keys": keys[start : start + _CHUNK]})
    }
    added, taken_over, retried, shared = [], [], [], 0
    for key, link in found.items():
        row = known.get(key)
        is_archive = link.archive and (row is not None or not _appeared(link, since))
        outcome = link.ruled_out or (OLDER if is_archive else PENDING)
        if row is None:
            first = {"key": key, "found_at": moment, "listed_at": moment, "backfill": False}
            added.append(_columns(source_id, link, outcome, followed) | first)
        elif link.ruled_out:
            continue
        elif row.fetched_at is None and row.outcome in _UNFETCHED and row.outcome != outcome:
            taken_over.append(_columns(source_id, link, outcome, followed) | _former(row))
        elif _deserves_try(row, retry):
            again = {"outcome": row.outcome, "retry_at": None, **_former(row)}
            retried.append(_columns(source_id, link, PENDING, followed) | again)
        else:
            shared += row.source_id != source_id and (row.reads > 0 or row.due_at is not None)
    for statement, rows in (
        (upsert(connection, links), added),
        (_TAKE_OVER, taken_over),
        (_TAKE_OVER, retried),
    ):
        if rows:
            connection.execute(statement, rows)
    stale = [row.id for row in known.values() if not row.listed_at or moment - row.listed_at > _NOTED_EVERY]
    for start in range(0, len(stale), _CHUNK):
        connection.execute(_NOTE_LISTED, {"ids": stale[start : start + _CHUNK], "listed_at": moment})
    return Recorded(sum(row["outcome"] == PENDING for row in added + taken_over + retried), shared)


def _columns(source_id: int, link: Link, outcome: str, followed: bool) -> dict[str, Any]:
    return {
        "source_id": source_id,
        "url": link.url,
        "dated": link.date,
        "item": asdict(link.item) if link.item and not link.ruled_out else None,
        "priority": Priority.BACKGROUND if link.archive or is_old(link.date) else Priority.NEW,
        "followed": followed,
        "outcome": outcome,
        "due_at": now() if outcome == PENDING else None,
    }


def _former(row: Record) -> dict[str, Any]:
    return {"link": row.id, "former_outcome": row.outcome}


def _appeared(link: Link, since: datetime | None) -> bool:
    """Return whether an entry is news although it is days old, because the source went unread that long."""
    return since is not None and link.date is not None and link.date > since - timedelta(days=1)


def _deserves_try(row: Record, retry: bool) -> bool:
    if row.retry_at:
        return bool(retry or row.is_orphan or row.retry_at <= now())
    return bool(row.is_orphan and row.due_at and not row.reads)


def first_retry(connection: Connection, source_id: int) -> datetime | None:
    """Return from when the first of a source's failed links is tried again if a poll lists it."""
    return connection.scalar(_FIRST_RETRY, {"source": source_id})


def put_off_retries(connection: Connection, source_id: int, ripe_by: datetime) -> None:
    """Stop looking, for now, for the failed links that a whole poll did not list."""
    unlisted = update(links).where(links.c.source_id == source_id, links.c.retry_at <= ripe_by)
    connection.execute(unlisted.values(retry_at=now() + _LOOKED_FOR_EVERY))


def start_backfill(connection: Connection, source_id: int, allowed: int) -> int:
    """Make the newest archive links due, until `allowed` have been in all, and count them."""
    if connection.scalar(_ANY_OLDER, {"source": source_id}) is None:
        return 0
    room = allowed - connection.execute(_BACKFILLED, {"source": source_id}).scalar_one()
    if room <= 0:
        return 0
    older = select(links.c.id).where(links.c.source_id == source_id, links.c.outcome == OLDER)
    newest = older.order_by(links.c.dated.desc().nulls_last(), links.c.id).limit(room)
    due = {"backfill": True, "priority": Priority.BACKGROUND, "outcome": PENDING, "due_at": now()}
    return connection.execute(update(links).where(links.c.id.in_(newest)).values(due)).rowcount


def take(connection: Connection, source_id: int) -> DueLink | None:
    """Return the source's most urgent link. The attempt counts now, in case the fetch never returns."""
    row = connection.execute(_TAKE, {"source": source_id, "now": now()}).mappings().first()
    return DueLink(**{**row, "item": row["item"] and FeedItem(**row["item"])}) if row else None


def put_back(connection: Connection, link: DueLink) -> None:
    """Undo the taking of a link that was not fetched."""
    change(connection, link, attempts=link.attempts - 1, unanswered=link.unanswered - 1, due_at=now())


def change(connection: Connection, link: DueLink, **values: Any) -> None:
    connection.execute(_CHANGE, {"link": link.id, **values})


def settle(connection: Connection, link: DueLink, **values: Any) -> None:
    """Record a fetch. Unless `values` say otherwise, the link is finished."""
    if item := values.get("item"):
        values["item"] = asdict(item)
    change(
        connection, link, **{"attempts": 0, "unanswered": 0, "due_at": None, "fetched_at": now(), **values}
    )


def next_due(connection: Connection, source_id: int) -> tuple[datetime, Priority] | None:
    """Return when the source's next link is due, and the priority of its most urgent one."""
    due_at, priority = connection.execute(_LEFT, {"source": source_id}).one()
    return (due_at, Priority(priority)) if due_at else None


def hasten(connection: Connection, source_ids: Collection[int]) -> None:
    """Make links that wait for a retry due now."""
    waiting = update(links).where(links.c.source_id.in_(source_ids), links.c.due_at > now())
    connection.execute(waiting.values(due_at=now()))


def start_rereads(connection: Connection) -> set[int]:
    """Make due the articles that are to be read again, and name their sources."""
    ripe = update(links).where(links.c.reread_at <= now()).values(_due_again())
    return set(connection.scalars(ripe.returning(links.c.source_id)))


def drop_fruitless(connection: Connection, source_ids: Collection[int]) -> None:
    """Forget the addresses that gave no article, so that whichever source lists them tries anew."""
    connection.execute(delete(links).where(links.c.source_id.in_(source_ids), links.c.reads == 0))


def forget_unlisted(connection: Connection, source_id: int, moment: datetime) -> None:
    """Delete the finished links that no poll has listed for long, unless an article is read by them."""
    unlisted = (links.c.source_id == source_id) & (links.c.listed_at < moment - KEPT_UNLISTED)
    # The backfill's links stay, as the count of what it has taken.
    finished = links.c.due_at.is_(None) & ~links.c.backfill
    connection.execute(delete(links).where(unlisted, finished, text(f"({FORGETTABLE})")))


def outcomes(connection: Connection, source_id: int, since: datetime | None = None) -> dict[str, int]:
    """Count the source's links by outcome: all of them, or those found or fetched since a moment."""
    query = (
        select(links.c.outcome, func.count()).where(links.c.source_id == source_id).group_by(links.c.outcome)
    )
    if since:
        was_stored = exists().where(articles.c.id == links.c.article_id, articles.c.seen < since)
        is_reread = was_stored & (links.c.outcome != DUPLICATE)
        query = query.where((links.c.found_at >= since) | (links.c.fetched_at >= since), ~is_reread)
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
    """Return the twenty links fetched last, newest first."""
    return [FetchedLink(*row) for row in connection.execute(_LATEST, {"source": source_id})]


class ReadLink(NamedTuple):
    id: int
    url: str
    article_id: int


def lately_read(connection: Connection, source_id: int) -> list[ReadLink]:
    """Return those of the 200 links fetched last that gave an article."""
    query = _LATEST.with_only_columns(*links.c["id", "url", "article_id"]).limit(200)
    return [ReadLink(*row) for row in connection.execute(query, {"source": source_id}) if row.article_id]


def rekey(connection: Connection, ids_by_key: Mapping[str, int]) -> None:
    """Give links the keys by which they will be listed from now on, where those are free."""
    other = links.alias()
    if_free = _CHANGE.where(~exists().where(other.c.key == bindparam("new"))).values(key=bindparam("new"))
    connection.execute(if_free, [{"link": link_id, "new": key} for key, link_id in ids_by_key.items()])


def stop_rereading(connection: Connection, article_ids: Collection[int]) -> None:
    theirs = update(links).where(links.c.article_id.in_(article_ids))
    connection.execute(theirs.values(due_at=None, reread_at=None, item=None))


def reread(connection: Connection, article_ids: Collection[int]) -> set[int]:
    """Make due the address that gave each of the articles, or else is its own, and name their sources."""
    # The link of an article that came first as a tip or from an archive counts as a duplicate.
    is_its_own = exists().where(articles.c.id == links.c.article_id, articles.c.key == links.c.key)
    theirs = links.c.article_id.in_(article_ids) & ((links.c.outcome != DUPLICATE) | is_its_own)
    is_ripe = links.c.due_at.is_(None) | (links.c.due_at <= now())
    due = update(links).where(theirs, is_ripe).values(_due_again())
    return set(connection.scalars(due.returning(links.c.source_id)))


def _due_again() -> dict[str, Any]:
    return {"due_at": now(), "reread_at": None, "priority": Priority.BACKGROUND}


def note_article(connection: Connection, source_id: int, url: str, article_id: int, outcome: str) -> None:
    """Record an address that gave an article outside any crawl, so that it can be read again."""
    key, moment = address_key(url), now()
    first = {"key": key, "found_at": moment, "listed_at": moment, "backfill": False}
    connection.execute(upsert(connection, links), _columns(source_id, Link(url), outcome, False) | first)
    read = {"outcome": outcome, "detail": None, "article_id": article_id, "reads": 1}
    fruitless = update(links).where(links.c.key == key, links.c.article_id.is_(None))
    connection.execute(fruitless.values(**read, due_at=None, retry_at=None))
