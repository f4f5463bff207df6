"""Queries and orders in SQL and FTS5."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, bindparam, func, or_, select, true, tuple_

from newswinnow.moments import DAY
from newswinnow.search.documents import NUMBERS, keyword
from newswinnow.search.index import TEXT_WEIGHTS, Hit, Order
from newswinnow.search.query import TEXT_FIELDS, And, Not, OneOf, Or, Phrase, Query, Range
from newswinnow.search.sqlite.tables import days, documents, keywords, label_fields, label_sets, words

_JOINED = documents.c.id == words.c.rowid + 0  # `+ 0` keeps the planner from matching once for each document


def hits(query: Query, order: Order, after: Hit | None = None) -> Select[float, int]:
    text, rest = _split(query.parts if isinstance(query, And) else (query,))
    rank: ColumnElement[Any] = documents.c[{Order.SCORE: "priority", Order.SEEN: "seen"}.get(order, "date")]
    key, conditions = documents.c.id, [condition(query)]
    if order is Order.RELEVANCE and text:
        rank = -func.bm25(words.c.search_words, *(TEXT_WEIGHTS[field] for field in TEXT_FIELDS))
        key, conditions = words.c.rowid, [_matches(And(text))]
        if rest:
            conditions += [_JOINED, *map(condition, rest)]
    place = (rank, key)
    ascending = order is Order.OLDEST
    if after:
        conditions.append(tuple_(*place) > tuple_(*after) if ascending else tuple_(*place) < tuple_(*after))
    return select(*place).where(*conditions).order_by(*(each if ascending else each.desc() for each in place))


def of_hits(query: Query, columns: Iterable[ColumnElement[Any]]) -> Select[*tuple[Any, ...]]:
    """Return a selection of those columns of the documents that match, in any order."""
    if _is_text(query):  # joining spares SQLite a copy of the ids
        return select(*columns).where(_matches(query), _JOINED)
    return select(*columns).where(condition(query))


def keyword_counts(query: Query, field: str) -> Select[str, int]:
    """Return a selection of the number of hits for each value of a keyword field that is no label."""
    # Adding "" to the field keeps the planner from walking its values in all of the archive.
    of_field = keywords.c.id.in_(of_hits(query, [documents.c.id])), keywords.c.field.concat("") == field
    return select(keywords.c.value, func.count()).where(*of_field).group_by(keywords.c.value)


def first_day(query: Query) -> int | None:
    """Return the day on or after which every hit was published or seen, if the query says."""
    match query:
        case Range("seen" | "published" | "date", int() | float() as low):
            return int(low // DAY)
        case And(parts):
            return max((day for day in map(first_day, parts) if day is not None), default=None)
    return None


def condition(query: Query, since: int | None = None) -> ColumnElement[bool]:
    """Return the condition on `documents`. It need be right only for those of the day `since` or later."""
    since = since or first_day(query)
    match query:
        case OneOf(field, values) if field in label_fields():
            label = func.json_each(label_sets.c.labels).table_valued("value", joins_implicitly=True)
            wanted = label.c.value.in_([f"{field}:{keyword(value)}" for value in values])
            return documents.c.label_set.in_(select(label_sets.c.id).where(wanted))
        case OneOf(field, values) if field not in NUMBERS:
            wanted = keywords.c.value.in_([keyword(value) for value in values])
            return _among(keywords.c.id, (keywords.c.field == field) & wanted, since)
        case OneOf(field, values):
            # These ids are written into the statement: they can outnumber the parameters that SQLite takes.
            inline = field in ("source_id", "story_id")
            return documents.c[field].in_(bindparam(None, values, expanding=True, literal_execute=inline))
        case Range(field, low, high):
            value = documents.c[field]
            bounds = [true() if low is None else value >= low, true() if high is None else value < high]
            return and_(value.is_not(None), *bounds)
        case Not(part):
            return func.coalesce(condition(part, since), 0) == 0
        case And(parts) | Or(parts) if not _is_text(query):
            text, rest = _split(parts)
            conditions = [condition(part, since) for part in ([type(query)(text), *rest] if text else rest)]
            return and_(true(), *conditions) if isinstance(query, And) else or_(*conditions)
        case _:
            return _among(words.c.rowid, _matches(query), since)


def _among(key: ColumnElement[int], wanted: ColumnElement[bool], since: int | None) -> ColumnElement[bool]:
    """Skipping the ids from before a period makes a search cost what the period does, and not the archive."""
    ids = select(key).where(wanted)
    if since:
        ids = ids.where(key >= select(func.min(days.c.first_id)).where(days.c.day >= since).scalar_subquery())
    return documents.c.id.in_(ids)


def _split(parts: tuple[Query, ...]) -> tuple[tuple[Query, ...], list[Query]]:
    """Return the parts that FTS5 can answer alone, in one match, and the others."""
    return tuple(filter(_is_text, parts)), [part for part in parts if not _is_text(part)]


def _is_text(query: Query) -> bool:
    if isinstance(query, And | Or):
        return bool(query.parts) and all(map(_is_text, query.parts))
    return isinstance(query, Phrase)


def _matches(query: Query) -> ColumnElement[bool]:
    return words.c.search_words.op("MATCH", is_comparison=True)(_fts(query))


def _fts(query: Query) -> str:
    if isinstance(query, Phrase):  # words hold no punctuation, so they cannot leave their quotation marks
        columns = "" if query.fields == TEXT_FIELDS else f"{{{' '.join(query.fields)}}} : "
        return f'{columns}"{" ".join(query.words)}"{"*" * query.prefix}'
    assert isinstance(query, And | Or)
    return f"({(' AND ' if isinstance(query, And) else ' OR ').join(map(_fts, query.parts))})"
