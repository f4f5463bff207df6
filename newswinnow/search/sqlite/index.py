"""The `Index` inside the SQLite database."""

import json
from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.search.index import Hit, Order, attributes, text_fields
from newswinnow.search.query import Query
from newswinnow.search.sqlite.queries import condition, hits, listing
from newswinnow.search.sqlite.tables import LABELS, NUMBERS, documents, label_sets, words
from newswinnow.storage import tables
from newswinnow.storage.database import Database

_STORED = select(documents.c.id, documents.c.version, documents.c.revision)


class SqliteIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, articles: Sequence[StoredArticle]) -> dict[int, str]:
        texts = {article.id: text_fields(article) for article in articles}  # before taking the write lock
        with self._database.write() as connection:
            known = {row.id: row for row in connection.execute(_STORED.where(documents.c.id.in_(texts)))}
            newer = [
                each for each in articles if each.id not in known or known[each.id].revision < each.revision
            ]
            edited = [
                each for each in newer if each.id not in known or known[each.id].version != each.version
            ]
            if newer:
                connection.execute(insert(documents).prefix_with("OR REPLACE"), _rows(connection, newer))
            if edited:
                rows = [{"rowid": each.id, **texts[each.id]} for each in edited]
                connection.execute(insert(words).prefix_with("OR REPLACE"), rows)
        return {}

    def remove(self, ids: Collection[int]) -> None:
        with self._database.write() as connection:
            connection.execute(delete(words).where(words.c.rowid.in_(ids)))
            connection.execute(delete(documents).where(documents.c.id.in_(ids)))

    @contextmanager
    def rebuilding(self) -> Iterator["SqliteIndex"]:
        """In place: every document is marked stale, and those of articles that are gone are dropped."""
        with self._database.write() as connection:
            connection.execute(update(documents).values(version=0, revision=0))
            gone = select(documents.c.id).where(documents.c.id.not_in(select(tables.articles.c.id)))
            connection.execute(delete(words).where(words.c.rowid.in_(gone)))
            connection.execute(delete(documents).where(documents.c.id.in_(gone)))
        yield self

    def find(self, query: Query, order: Order, limit: int, after: Hit | None = None) -> list[Hit]:
        with self._database.read() as connection:
            return [Hit(*row) for row in connection.execute(hits(query, order, after).limit(limit))]

    def every_id(self, query: Query, order: Order) -> Iterator[int]:
        # Eight bytes a hit, in exchange for no transaction held open while a slow reader takes an export.
        with self._database.read() as connection:
            return iter(array("q", connection.execute(hits(query, order)).scalars(1)))

    def count(self, query: Query) -> int:
        with self._database.read() as connection:
            counting = select(func.count()).select_from(documents).where(condition(query))
            return connection.execute(counting).scalar_one()

    def tally(self, query: Query, fields: Sequence[str]) -> dict[str, dict[Any, int]]:
        # GROUP BY would sort the hits once for each field. Listing them in one pass is ten times as fast.
        columns = ["label_set", *(field for field in fields if field not in LABELS)]
        listed = listing(query, (func.group_concat(documents.c[name]) for name in columns))
        with self._database.read() as connection:
            tallies = dict(zip(columns, map(_counted, connection.execute(listed).one()), strict=True))
            labels = dict(connection.execute(select(label_sets.c.id, label_sets.c.labels)).all())
        by_label: dict[str, Counter[Any]] = {name: Counter() for name in LABELS}
        for label_set, count in tallies["label_set"].items():
            for name, value in zip(LABELS, json.loads(labels[label_set]), strict=True):
                if value is not None:
                    by_label[name][value] += count
        return {field: dict(by_label[field]) if field in LABELS else tallies[field] for field in fields}


def _rows(connection: Connection, articles: Sequence[StoredArticle]) -> list[dict[str, Any]]:
    records = [attributes(each) | {"version": each.version, "revision": each.revision} for each in articles]
    labels = [json.dumps([record[name] for name in LABELS]) for record in records]
    connection.execute(
        insert(label_sets).prefix_with("OR IGNORE"), [{"labels": each} for each in set(labels)]
    )
    numbered = select(label_sets.c.labels, label_sets.c.id).where(label_sets.c.labels.in_(set(labels)))
    numbers = dict(connection.execute(numbered).all())
    return [
        {name: record[name] for name in NUMBERS} | {"label_set": numbers[each]}
        for record, each in zip(records, labels, strict=True)
    ]


def _counted(listed: str | None) -> dict[int, int]:
    import numpy as np

    values, counts = np.unique(np.fromstring(listed or "", np.int64, sep=","), return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))
