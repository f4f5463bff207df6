"""Names in a query become ids here, so that regrouping sources leaves every index right."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import select, union

from harvester.urls import host_of, web_url
from newswinnow.search.words import words
from newswinnow.storage.database import Database
from newswinnow.storage.keys import address_key
from newswinnow.storage.tables import articles, links, lists, sources


class Names:
    """The `Lookup` for one query."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __call__(self, field: str, value: str) -> tuple[int, ...]:
        if field == "url":
            return self._articles_at(value)
        named = tuple(row.id for row in self._sources if _is_among(value, _names(field, row)))
        if named or field != "source":
            return named
        if renamed := tuple(row.id for row in self._sources if _is_among(value, row.former_names)):
            return renamed
        # No source has that very name, so take those that have it within theirs: `bbc` for `BBC News`.
        sought = _spaced(host_of(url) if (url := web_url(value)) else value)
        sought = sought.rstrip() if value.endswith("*") else sought
        return tuple(row.id for row in self._sources if sought in _spaced(f"{row.name} {row.host}"))

    @cached_property
    def _sources(self) -> Sequence[Any]:
        query = select(
            sources.c.id,
            sources.c.url,
            sources.c.host,
            sources.c.name,
            sources.c.former_names,
            sources.c.tags,
            lists.c.name.label("list"),
        )
        with self._database.read() as connection:
            return connection.execute(query.outerjoin_from(sources, lists)).all()

    def _articles_at(self, text: str) -> tuple[int, ...]:
        url = web_url(text)
        if not url:
            return ()
        key = address_key(url)
        ids = union(
            select(articles.c.id).where(articles.c.key == key),
            select(links.c.article_id).where(links.c.key == key),
        )
        with self._database.read() as connection:
            return tuple(filter(None, connection.scalars(ids)))


def _names(field: str, source: Any) -> Iterable[str]:
    if field == "source":
        return source.name, source.url
    return source.tags if field == "tag" else filter(None, [source.list])


def _is_among(value: str, names: Iterable[str]) -> bool:
    if value.endswith("*"):
        return any(name.lower().startswith(value[:-1]) for name in names)
    return any(name.lower() == value for name in names)


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
