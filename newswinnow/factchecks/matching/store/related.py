"""Articles that say the same as a text, a story or a claim."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, desc, func, insert, select, union_all

from detector.claims import Neighbour, Stance
from newswinnow.articles.store.articles import is_current
from newswinnow.moments import in_utc
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import articles, matches, similar_articles, sources, versions


@dataclass(frozen=True, slots=True)
class Mention:
    """An article as a list shows it."""

    id: int
    story_id: int | None
    url: str
    title: str | None
    source_id: int
    source: str
    language: str | None
    published: str | None
    seen: datetime

    @property
    def dated(self) -> datetime:
        """Its own date, unless it has none or we saw it before that."""
        return min(in_utc(self.published), self.seen) if self.published else self.seen


_COLUMNS = {**articles.c, "title": versions.c.title, "source": sources.c.name}
_MENTIONS = select(*(_COLUMNS[field.name] for field in fields(Mention))).select_from(
    articles.join(sources).join(versions, is_current(versions))
)


def mentions(connection: Connection, ids: Collection[int]) -> list[Mention]:
    """Return the articles that exist, earliest first."""
    return _read(connection, _MENTIONS.where(articles.c.id.in_(ids)))


def with_stance(connection: Connection, factcheck_ids: Collection[int], stance: Stance) -> list[Mention]:
    """Return the articles that take this stance on any of the fact-checks' claims, earliest first."""
    taking = select(matches.c.article_id).where(matches.c.factcheck_id.in_(factcheck_ids))
    return _read(connection, _MENTIONS.where(articles.c.id.in_(taking.where(matches.c.stance == stance))))


def count_stances(connection: Connection, factcheck_id: int) -> dict[str | None, int]:
    counted = select(matches.c.stance, func.count()).where(matches.c.factcheck_id == factcheck_id)
    return dict(connection.execute(counted.group_by(matches.c.stance)).all())


def stories_of(connection: Connection, ids: Collection[int]) -> dict[int, int]:
    """Return each article's story. One that is not grouped yet is a story of its own."""
    query = select(articles.c.id, func.coalesce(articles.c.story_id, articles.c.id))
    return dict(connection.execute(query.where(articles.c.id.in_(ids))).all())


def save_similar(connection: Connection, similar: Mapping[int, Sequence[Neighbour]]) -> None:
    connection.execute(delete(similar_articles).where(similar_articles.c.article_id.in_(similar)))
    rows = [
        {"article_id": article_id, "other_id": other.id, "similarity": other.similarity}
        for article_id, others in similar.items()
        for other in others
    ]
    if rows:
        connection.execute(insert(similar_articles), rows)


def similar_to_story(connection: Connection, story_id: int, limit: int) -> list[Neighbour]:
    """Return the articles of other stories that are most like one of this story's, nearest first."""
    own, pairs = select(articles.c.id).where(articles.c.story_id == story_id), similar_articles.c

    def outside(one: ColumnElement[int], other: ColumnElement[int]) -> Selection:
        return select(other.label("id"), pairs.similarity).where(one.in_(own), other.not_in(own))

    found = union_all(outside(pairs.article_id, pairs.other_id), outside(pairs.other_id, pairs.article_id))
    return [Neighbour(*row) for row in connection.execute(found.order_by(desc("similarity")).limit(limit))]


def earliest_first(found: Iterable[Mention]) -> list[Mention]:
    return sorted(found, key=lambda each: (each.dated, each.id))


def _read(connection: Connection, query: Selection) -> list[Mention]:
    return earliest_first(Mention(*row) for row in connection.execute(query))
