"""The index for one machine: an FTS5 table of words beside a narrow table of attributes."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    bindparam,
    column,
    delete,
    func,
    insert,
    or_,
    select,
    table,
    true,
    tuple_,
    update,
)

from newswinnow.search.index import TEXT_WEIGHTS, Hit, Order, attributes, text_fields
from newswinnow.search.query import TEXT_FIELDS, And, Not, OneOf, Or, Phrase, Query, Range, sought_phrases
from newswinnow.storage.articles import StoredArticle
from newswinnow.storage.database import Database

_ATTRIBUTES = "id source_id story_id published seen date day score flagged language domain type status review"
_documents = table(
    "search_documents", *map(column, [*_ATTRIBUTES.split(), "version", "revision", "priority"])
)
_words = table("search_words", *map(column, ["rowid", "search_words", *TEXT_FIELDS]))


class SqliteIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, articles: Sequence[StoredArticle]) -> dict[int, str]:
        texts = {article.id: text_fields(article) for article in articles}  # before taking the write lock
        stored = select(_documents.c.id, _documents.c.version, _documents.c.revision)
        with self._database.write() as connection:
            known = {row.id: row for row in connection.execute(stored.where(_documents.c.id.in_(texts)))}
            newer = [
                each for each in articles if each.id not in known or known[each.id].revision < each.revision
            ]
            edited = [
                each for each in newer if each.id not in known or known[each.id].version != each.version
            ]
            if newer:
                rows = [
                    {**attributes(each), "version": each.version, "revision": each.revision} for each in newer
                ]
                connection.execute(insert(_documents).prefix_with("OR REPLACE"), rows)
            if edited:
                rows = [{"rowid": each.id, **texts[each.id]} for each in edited]
                connection.execute(insert(_words).prefix_with("OR REPLACE"), rows)
        return {}

    def remove(self, ids: Collection[int]) -> None:
        with self._database.write() as connection:
            connection.execute(delete(_words).where(_words.c.rowid.in_(ids)))
            connection.execute(delete(_documents).where(_documents.c.id.in_(ids)))

    @contextmanager
    def rebuilding(self) -> Iterator["SqliteIndex"]:
        """In place: every document is marked stale, and those that are not written again go at the end."""
        with self._database.write() as connection:
            connection.execute(update(_documents).values(version=0, revision=0))
        yield self
        with self._database.write() as connection:
            stale = select(_documents.c.id).where(_documents.c.revision == 0)
            connection.execute(delete(_words).where(_words.c.rowid.in_(stale)))
            connection.execute(delete(_documents).where(_documents.c.revision == 0))

    def find(self, query: Query, order: Order, limit: int, after: Hit | None = None) -> list[Hit]:
        with self._database.read() as connection:
            return [Hit(*row) for row in connection.execute(_ordered(query, order, after).limit(limit))]

    def every_id(self, query: Query, order: Order) -> Iterator[int]:
        # Eight bytes a hit, in exchange for no transaction held open while a slow reader takes an export.
        with self._database.read() as connection:
            return iter(array("q", connection.execute(_ordered(query, order, None)).scalars(1)))

    def count(self, query: Query) -> int:
        with self._database.read() as connection:
            return connection.execute(
                select(func.count()).select_from(_documents).where(_where(query))
            ).scalar_one()

    def tally(self, query: Query, fields: Sequence[str]) -> dict[str, dict[Any, int]]:
        tallies = {}
        with self._database.read() as connection:
            for field in fields:
                value = _documents.c[field]
                counts = select(value, func.count()).where(_where(query), value.is_not(None)).group_by(value)
                tallies[field] = dict(connection.execute(counts).all())
        return tallies


def _ordered(query: Query, order: Order, after: Hit | None) -> Select[float, int]:
    found: Any = _documents
    rank: ColumnElement[Any] = _documents.c[{Order.SCORE: "priority", Order.SEEN: "seen"}.get(order, "date")]
    if order is Order.RELEVANCE and (phrases := tuple(sought_phrases(query))):
        relevance = -func.bm25(_words.c.search_words, *(TEXT_WEIGHTS[field] for field in TEXT_FIELDS))
        ranked = select(_words.c.rowid, relevance.label("relevance")).where(_matches(Or(phrases)))
        ranks = ranked.cte().prefix_with("MATERIALIZED")
        found = _documents.outerjoin(ranks, ranks.c.rowid == _documents.c.id)
        rank = func.coalesce(ranks.c.relevance, 0)
    place = (rank, _documents.c.id)
    hits = select(*place).select_from(found).where(_where(query))
    if order is Order.OLDEST:
        return hits.where(tuple_(*place) > tuple_(*after) if after else true()).order_by(*place)
    return hits.where(tuple_(*place) < tuple_(*after) if after else true()).order_by(
        *(key.desc() for key in place)
    )


def _where(query: Query) -> ColumnElement[bool]:
    if _is_text(query):
        return _documents.c.id.in_(select(_words.c.rowid).where(_matches(query)))
    match query:
        case OneOf(field, values):
            # Ids are written into the statement: there can be more of them than SQLite takes as parameters.
            inline = field == "source_id"
            return _documents.c[field].in_(bindparam(None, values, expanding=True, literal_execute=inline))
        case Range(field, low, high):
            value = _documents.c[field]
            return and_(
                value.is_not(None),
                true() if low is None else value >= low,
                true() if high is None else value < high,
            )
        case Not(part):
            return func.coalesce(_where(part), 0) == 0
        case And(parts) | Or(parts):
            texts = tuple(filter(_is_text, parts))
            merged = [
                *([type(query)(texts)] if texts else []),
                *(part for part in parts if not _is_text(part)),
            ]
            return and_(true(), *map(_where, merged)) if isinstance(query, And) else or_(*map(_where, merged))
    raise TypeError(query)


def _is_text(query: Query) -> bool:
    """Whether FTS5 can answer this part alone."""
    if isinstance(query, And | Or):
        return bool(query.parts) and all(map(_is_text, query.parts))
    return isinstance(query, Phrase)


def _matches(query: Query) -> ColumnElement[bool]:
    return _words.c.search_words.op("MATCH", is_comparison=True)(_fts(query))


def _fts(query: Query) -> str:
    if isinstance(query, Phrase):  # words hold no punctuation, so they cannot leave their quotation marks
        return f'{{{" ".join(query.fields)}}} : "{" ".join(query.words)}"{"*" * query.prefix}'
    assert isinstance(query, And | Or)
    return f"({(' AND ' if isinstance(query, And) else ' OR ').join(map(_fts, query.parts))})"
