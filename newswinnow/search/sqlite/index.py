"""The `Index` inside the SQLite database."""

import json
import time
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Result, delete, func, insert, select, text

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import Conflict
from newswinnow.moments import DAY
from newswinnow.search.documents import NUMBERS, IndexDocument, documents_of
from newswinnow.search.index import Hit, Order
from newswinnow.search.query import Query
from newswinnow.search.sqlite.full_text import FullText, forget_deleted_bodies
from newswinnow.search.sqlite.queries import condition, first_day, hits, keyword_counts, of_hits
from newswinnow.search.sqlite.tables import documents, keywords, label_fields, label_sets
from newswinnow.storage import tables
from newswinnow.storage.database import Database
from newswinnow.storage.records import Selection

_REVISIONS = select(tables.articles.c.id, func.coalesce(documents.c.revision, 0)).outerjoin(
    documents, documents.c.id == tables.articles.c.id
)
_LOWER_FIRST_ID = text("""
    INSERT INTO search_days VALUES (:day, :first_id)
    ON CONFLICT (day) DO UPDATE SET first_id = :first_id WHERE first_id > :first_id
""")


class SqliteIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, articles: Sequence[StoredArticle]) -> dict[int, str]:
        given = documents_of(self._database, articles)  # before taking the write lock
        with self._database.write() as connection:
            of_them = tables.articles.c.id.in_([each.id for each in articles])
            held = dict(connection.execute(_REVISIONS.where(of_them)).all())
            # The words of an article that was deleted meanwhile could never be taken out again.
            stored = (each for each in given if each.article.id in held)
            if current := [each for each in stored if each.article.revision >= held[each.article.id]]:
                _put_documents(connection, current)
                _put_keywords(connection, current)
                _put_days(connection, current)
                for full_text in FullText.every(connection):
                    full_text.put(current)
        return {}

    def remove(self, ids: Collection[int]) -> None:
        with self._database.write() as connection:
            for full_text in FullText.every(connection):
                full_text.remove(ids)
            forget_deleted_bodies(connection, ids)
            for table in (documents, keywords):
                connection.execute(delete(table).where(table.c.id.in_(ids)))

    @contextmanager
    def rebuilding(self) -> Iterator["SqliteIndex"]:
        """Documents are rewritten in place. Every write also goes to new tables of words, which take over."""
        suffix = f"_{time.time_ns()}"
        with self._database.write() as connection:
            for interrupted in FullText.every(connection):
                if interrupted.suffix:
                    interrupted.drop()
            FullText(connection, suffix).create()
            for table in (documents, keywords):
                connection.execute(delete(table).where(table.c.id.not_in(select(tables.articles.c.id))))
        try:
            yield self
            with self._database.write() as connection:
                if suffix not in (each.suffix for each in FullText.every(connection)):
                    raise Conflict("Another rebuild of the index has started, and takes this one's place.")
                FullText(connection, suffix).replace_searched()
        finally:
            with self._database.write() as connection:
                FullText(connection, suffix).drop()

    def find(self, query: Query, order: Order, limit: int, after: Hit | None = None) -> list[Hit]:
        return self._ask(hits(query, order, after).limit(limit), lambda rows: [Hit(*row) for row in rows])

    def every_id(self, query: Query, order: Order) -> Iterator[int]:
        # Eight bytes a hit, in exchange for no transaction held open while a slow reader takes an export.
        return self._ask(hits(query, order), lambda rows: iter(array("q", rows.scalars(1))))

    def count(self, query: Query) -> int:
        return self._ask(
            select(func.count()).select_from(documents).where(condition(query)), Result.scalar_one
        )

    def tally(self, query: Query, fields: Collection[str]) -> dict[str, dict[Any, int]]:
        # GROUP BY would sort the hits once for each field. Joining them into text is ten times as fast.
        columns = ["label_set", *(field for field in fields if field in NUMBERS)]
        joined = of_hits(query, (func.group_concat(documents.c[name]) for name in columns))
        tallies = dict(zip(columns, self._ask(joined, _count_each), strict=True))
        tallies |= _tally_labels(self._ask(select(label_sets), Result.all), tallies["label_set"])
        for field in set(fields) - tallies.keys():
            tallies[field] = dict(self._ask(keyword_counts(query, field), Result.all))
        return {field: tallies[field] for field in fields}

    def tally_days(self, query: Query, parts: Sequence[Query]) -> list[dict[int, int]]:
        since = first_day(query)
        days = (func.group_concat(documents.c.day).filter(condition(part, since)) for part in parts)
        return self._ask(of_hits(query, days), _count_each)

    def _ask(self, statement: Selection, read: Callable[[Any], Any]) -> Any:
        with self._database.read() as connection:
            return read(connection.execute(statement))


def _put_documents(connection: Connection, given: Sequence[IndexDocument]) -> None:
    labels = [
        json.dumps(
            sorted(f"{name}:{value}" for name in label_fields() for value in each.keywords[name]),
            separators=(",", ":"),
        )
        for each in given
    ]
    connection.execute(
        insert(label_sets).prefix_with("OR IGNORE"), [{"labels": each} for each in set(labels)]
    )
    numbered = select(label_sets.c.labels, label_sets.c.id).where(label_sets.c.labels.in_(set(labels)))
    numbers = dict(connection.execute(numbered).all())
    rows = [
        document.numbers | {"revision": document.article.revision, "label_set": numbers[each]}
        for document, each in zip(given, labels, strict=True)
    ]
    connection.execute(insert(documents).prefix_with("OR REPLACE"), rows)


def _put_days(connection: Connection, given: Sequence[IndexDocument]) -> None:
    rows = [
        {"day": max(each.numbers["date"], each.numbers["seen"]) // DAY, "first_id": each.article.id}
        for each in given
    ]
    connection.execute(_LOWER_FIRST_ID, rows)


def _put_keywords(connection: Connection, given: Sequence[IndexDocument]) -> None:
    connection.execute(delete(keywords).where(keywords.c.id.in_([each.article.id for each in given])))
    rows = [
        {"field": name, "value": value, "id": each.article.id}
        for each in given
        for name in each.keywords.keys() - label_fields()
        for value in each.keywords[name]
    ]
    if rows:
        connection.execute(insert(keywords), rows)


def _tally_labels(label_sets: Iterable[tuple[int, str]], counts: dict[int, int]) -> dict[str, Counter[str]]:
    tallies = defaultdict(Counter, {name: Counter[str]() for name in label_fields()})
    for number, labels in label_sets:
        for label in json.loads(labels) if number in counts else ():
            name, _, value = label.partition(":")
            tallies[name][value] += counts[number]
    return tallies


def _count_each(rows: Result[Any]) -> list[dict[int, int]]:
    """Return how often each number occurs in each column of one row of `group_concat`."""
    import numpy as np

    counted = (
        np.unique(np.fromstring(joined or "", np.int64, sep=","), return_counts=True) for joined in rows.one()
    )
    return [dict(zip(values.tolist(), counts.tolist(), strict=True)) for values, counts in counted]
