"""The row that sums up each story, and the outlets of those that have spread."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Connection, bindparam, delete, func, insert, select, update

from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.keys import digest
from newswinnow.storage.tables import articles, backdated_articles, sources, stories, story_outlets, verdicts
from newswinnow.stories.origin import Origin, delay_behind, first_at_each_outlet, origin_of
from newswinnow.stories.story import Copy, count_outlets, lead_of

_ADVISORY_LOCK = 0x6465736B
_SUMMARY = ("article_id", "source_id", "outlets", "score", "scored", "flagged", "first_seen", "last_seen")


class DeskState(NamedTuple):
    """What the desk has made of a story. The table's definition explains each field."""

    review_id: int | None
    assignee_id: int | None
    dismissed: bool
    waiting: bool
    urgent: bool
    rank: float
    queued_at: datetime | None


_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_any_verdict = verdicts.alias().c
_LATEST = select(func.max(_any_verdict.version)).where(_any_verdict.article_id == articles.c.id)
_COLUMNS = {
    **articles.c,
    "source": sources.c.name,
    "role": sources.c.role,
    "backdated": backdated_articles.c.article_id.is_not(None),
    "score": verdicts.c.score,
    "flagged": verdicts.c.flagged.is_(True),
}
COPIES = (
    select(*(_COLUMNS[name] for name in Copy._fields))
    .join_from(articles, sources)
    .outerjoin(backdated_articles)
    .outerjoin(
        verdicts, (verdicts.c.article_id == articles.c.id) & (verdicts.c.version == _LATEST.scalar_subquery())
    )
    .order_by(articles.c.seen, articles.c.id)
)
_OF_STORIES = COPIES.where(articles.c.story_id.in_(_IDS))
_STATES = select(stories.c.id, *stories.c[DeskState._fields]).where(stories.c.id.in_(_IDS))
_STORY_IDS = select(articles.c.id, articles.c.story_id).where(articles.c.id.in_(_IDS))
_FORGET_OUTLETS = delete(story_outlets).where(story_outlets.c.story_id.in_(_IDS))
_SET = update(stories).where(stories.c.id == bindparam("story"))


def lock_stories(connection: Connection) -> None:
    """Wait for other writers of stories, lest two reprints begin two stories or one miss its review."""
    if connection.dialect.name == "postgresql":  # on SQLite the write transaction is the lock
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))


def copies_by_story(connection: Connection, story_ids: Collection[int]) -> dict[int, list[Copy]]:
    """Return the articles of each story that has any, in the order in which they were seen."""
    found = defaultdict(list)
    for row in connection.execute(_OF_STORIES, {"ids": list(story_ids)}):
        found[row.story_id].append(Copy(*row))
    return dict(found)


def copies_of(connection: Connection, story_id: int) -> list[Copy]:
    return copies_by_story(connection, [story_id]).get(story_id, [])


def origins(connection: Connection, story_ids: Collection[int]) -> dict[int, Origin]:
    return {story_id: origin_of(own) for story_id, own in copies_by_story(connection, story_ids).items()}


def story_ids_of(connection: Connection, article_ids: Collection[int]) -> dict[int, int | None]:
    """Return the story of each of the articles that exist, which is None until it is grouped."""
    return dict(connection.execute(_STORY_IDS, {"ids": list(article_ids)}).all())


def sum_up(connection: Connection, story_ids: Collection[int]) -> dict[int, list[Copy]]:
    """Write the rows of the stories that have articles, and return those articles by story."""
    found = copies_by_story(connection, story_ids)
    if found:
        summaries = [_summary(story_id, copies) for story_id, copies in found.items()]
        connection.execute(upsert(connection, stories, _summed_up), summaries)
        connection.execute(_FORGET_OUTLETS, {"ids": list(found)})
    if outlets := [row for copies in found.values() for row in _outlets(copies)]:
        connection.execute(insert(story_outlets), outlets)
    return found


def desk_states(connection: Connection, story_ids: Collection[int]) -> dict[int, DeskState]:
    return {row.id: DeskState(*row[1:]) for row in connection.execute(_STATES, {"ids": list(story_ids)})}


def save_desk_states(connection: Connection, states: Mapping[int, DeskState]) -> None:
    if states:
        connection.execute(_SET, [{"story": key, **state._asdict()} for key, state in states.items()])


def sampled_among(connection: Connection, story_ids: Collection[int]) -> set[int]:
    """Return those of the stories that were drawn for the random sample, and are still unflagged."""
    drawn = select(stories.c.id).where(stories.c.id.in_(story_ids), stories.c.sampled, ~stories.c.flagged)
    return set(connection.scalars(drawn))


def mark_sampled(connection: Connection, story_ids: Collection[int]) -> None:
    connection.execute(update(stories).where(stories.c.id.in_(story_ids)).values(sampled=True))


def without_lead(connection: Connection, limit: int) -> Sequence[int]:
    """Return stories whose lead article has been deleted."""
    return connection.scalars(select(stories.c.id).where(stories.c.article_id.is_(None)).limit(limit)).all()


def delete_stories(connection: Connection, story_ids: Collection[int]) -> None:
    connection.execute(delete(stories).where(stories.c.id.in_(story_ids)))


def _summary(story_id: int, copies: Sequence[Copy]) -> dict[str, Any]:
    lead = lead_of(copies)
    return {
        "id": story_id,
        "article_id": lead.id,
        "source_id": lead.source_id,
        "outlets": count_outlets(copies),
        "score": lead.score or 0,
        "scored": lead.score is not None,
        "flagged": lead.flagged,
        "first_seen": copies[0].seen,
        "last_seen": copies[-1].seen,
        "lot": (int(digest("lot", str(story_id))[:12], 16) + 1) / 16**12,  # the same if a join is taken back
        "sampled": False,
    }


def _outlets(copies: Sequence[Copy]) -> list[dict[str, Any]]:
    if count_outlets(copies) == 1:
        return []
    firsts = first_at_each_outlet(copies)
    return [
        {
            "story_id": copy.story_id,
            "source_id": copy.source_id,
            "article_id": copy.id,
            "appeared_at": copy.appeared_at,
            "origin_id": firsts[0].source_id,
            "delay": delay_behind(firsts[0], copy),
        }
        for copy in firsts
    ]


def _summed_up(insert: Upsert) -> Upsert:
    return insert.on_conflict_do_update(
        index_elements=["id"], set_={name: insert.excluded[name] for name in _SUMMARY}
    )
