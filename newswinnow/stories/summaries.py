"""A story summed up: the one row that the queue reads, and its spread."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import BindParameter, Connection, bindparam, delete, func, select

from newswinnow.storage import tables
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.records import Record, Selection
from newswinnow.storage.tables import stories

SLICES = 12
_ADVISORY_LOCK = 0x6465736B
_SUMMARY = ("article_id", "score", "scored", "flagged", "first_seen", "last_seen")
_article, _verdict, _any_verdict = tables.articles.c, tables.verdicts.c, tables.verdicts.alias().c

_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_MEMBERS = (
    select(_article.story_id, _article.id, _article.seen)
    .select_from(tables.articles)
    .where(_article.story_id.in_(_IDS))
    .order_by(_article.seen, _article.id)
)
_SIGHTINGS = _MEMBERS.add_columns(_article.source_id, tables.sources.c.name).join(tables.sources)
# By the latest verdict, so that an edited article keeps its place while it waits to be scored again.
_LATEST = (
    select(func.max(_any_verdict.version)).where(_any_verdict.article_id == _article.id).scalar_subquery()
)
_SCORES = _MEMBERS.add_columns(_verdict.score, _verdict.flagged).outerjoin(
    tables.verdicts, (_verdict.article_id == _article.id) & (_verdict.version == _LATEST)
)


@dataclass(frozen=True, slots=True)
class Spread:
    """`spread` counts the articles in equal slices of the time from `first_seen` to `last_seen`."""

    articles: int
    outlets: int
    first_source: str
    first_seen: datetime
    last_seen: datetime
    spread: list[int]


def take_turn(connection: Connection) -> None:
    """Wait for other writers of stories, lest two reprints begin two stories or one miss its review."""
    if connection.dialect.name == "postgresql":  # on SQLite the write transaction is the lock
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))


def sum_up(connection: Connection, story_ids: Collection[int]) -> None:
    """Write the stories' rows from their articles."""
    grouped = _by_story(connection, _SCORES, story_ids)
    if grouped:
        summaries = [_summary(story_id, rows) for story_id, rows in grouped.items()]
        connection.execute(upsert(connection, stories, _summed_up), summaries)
    if emptied := set(story_ids) - grouped.keys():
        connection.execute(delete(stories).where(stories.c.id.in_(emptied)))


def spreads(connection: Connection, story_ids: Collection[int]) -> dict[int, Spread]:
    found = {}
    for story_id, rows in _by_story(connection, _SIGHTINGS, story_ids).items():
        first, last = rows[0].seen, rows[-1].seen
        slices = [0] * SLICES
        for row in rows:
            share = (row.seen - first) / (last - first) if last > first else 0
            slices[min(int(share * SLICES), SLICES - 1)] += 1
        outlets = len({row.source_id for row in rows})
        found[story_id] = Spread(len(rows), outlets, rows[0].name, first, last, slices)
    return found


def _by_story(
    connection: Connection, members: Selection, story_ids: Collection[int]
) -> dict[int, list[Record]]:
    grouped = defaultdict(list)
    for row in connection.execute(members, {"ids": list(story_ids)}):
        grouped[row.story_id].append(row)
    return grouped


def _summary(story_id: int, members: Sequence[Record]) -> dict[str, Any]:
    lead = max(members, key=lambda row: (bool(row.flagged), row.score is not None, row.score or 0))
    return {
        "id": story_id,
        "article_id": lead.id,
        "score": lead.score or 0,
        "scored": lead.score is not None,
        "flagged": bool(lead.flagged),
        "first_seen": members[0].seen,
        "last_seen": members[-1].seen,
        "lot": random.random(),
        "sampled": False,
    }


def _summed_up(insert: Upsert) -> Upsert:
    return insert.on_conflict_do_update(
        index_elements=["id"], set_={name: insert.excluded[name] for name in _SUMMARY}
    )
