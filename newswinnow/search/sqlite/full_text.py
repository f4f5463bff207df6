"""Writing to FTS5, which keeps no copy of the texts.

To take a text out of such a table, SQLite must be given its words again. So `search_texts` keeps the words of
the headlines and authors, and the number of the version, whose body is read from `versions`. A trigger moves
an indexed article's bodies to `search_deleted_bodies` when it is deleted, until they are taken out.
"""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, column, delete, insert, select, table, text, union_all

from newswinnow.search.documents import IndexDocument, spaced_words
from newswinnow.search.sqlite.tables import words_table
from newswinnow.storage.tables import versions

_deleted = table(
    "search_deleted_bodies", *map(column, ["article_id", "version"]), column("body", versions.c.body.type)
)


class FullText:
    """The words that are searched or, with a `suffix`, those that a rebuild is gathering."""

    def __init__(self, connection: Connection, suffix: str = "") -> None:
        self._connection, self.suffix = connection, suffix
        self._words = words_table(suffix)
        self._texts = table(f"search_texts{suffix}", *map(column, ["id", "version", "title", "author"]))

    @classmethod
    def every(cls, connection: Connection) -> list["FullText"]:
        names = connection.scalars(text("SELECT name FROM sqlite_master WHERE name GLOB 'search_texts*'"))
        return [cls(connection, name.removeprefix("search_texts")) for name in names]

    def put(self, documents: Sequence[IndexDocument]) -> None:
        """Write the words of the documents whose texts are new or have changed."""
        ids = [document.article.id for document in documents]
        held = set(map(tuple, self._connection.execute(select(self._texts).where(self._texts.c.id.in_(ids)))))
        if changed := [document for document in documents if tuple(_text_row(document).values()) not in held]:
            self.remove([document.article.id for document in changed])
            self._connection.execute(insert(self._texts), [_text_row(document) for document in changed])
            rows = [{"rowid": document.article.id, **document.words} for document in changed]
            self._connection.execute(insert(self._words), rows)

    def remove(self, ids: Collection[int]) -> None:
        texts = self._texts.c
        held = (
            select(texts.id, texts.title, texts.author, bodies.c.body)
            .join(bodies, (bodies.c.article_id == texts.id) & (bodies.c.version == texts.version))
            .where(texts.id.in_(ids))
            for bodies in (versions, _deleted)
        )
        deletions = [
            {
                self._words.name: "delete",
                "rowid": key,
                "title": title,
                "author": author,
                "body": spaced_words(body),
            }
            for key, title, author, body in self._connection.execute(union_all(*held))
        ]
        if deletions:
            self._connection.execute(insert(self._words), deletions)
        self._connection.execute(delete(self._texts).where(texts.id.in_(ids)))

    def create(self) -> None:
        # The words arrive cut and folded, so the tokenizer has only to split at spaces.
        words = "fts5(title, author, body, tokenize='ascii', content='')"
        texts = "(id INTEGER PRIMARY KEY, version INTEGER, title TEXT, author TEXT)"
        self._connection.exec_driver_sql(f"CREATE VIRTUAL TABLE {self._words.name} USING {words}")
        self._connection.exec_driver_sql(f"CREATE TABLE {self._texts.name} {texts}")

    def drop(self) -> None:
        for each in (self._words, self._texts):
            self._connection.exec_driver_sql(f"DROP TABLE IF EXISTS {each.name}")

    def replace_searched(self) -> None:
        FullText(self._connection).drop()
        for each in (self._words, self._texts):
            self._connection.exec_driver_sql(
                f"ALTER TABLE {each.name} RENAME TO {each.name.removesuffix(self.suffix)}"
            )


def forget_deleted_bodies(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(delete(_deleted).where(_deleted.c.article_id.in_(ids)))


def _text_row(document: IndexDocument) -> dict[str, Any]:
    article, words = document.article, document.words
    return {"id": article.id, "version": article.version, "title": words["title"], "author": words["author"]}
