"""Names in a query become ids here, so that renaming or regrouping leaves every index right."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from detector.text.words import words
from harvester.urls import host_of, web_url
from newswinnow.search import store
from newswinnow.search.fields import FIELDS
from newswinnow.storage.database import Database
from newswinnow.storage.keys import address_key


class NameLookup:
    """The `Lookup` for one query. `unknown` gathers each field and value that named nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._names: dict[str, list[Any]] = {}
        self.unknown: list[tuple[str, str]] = []

    def __call__(self, field: str, value: str) -> tuple[int, ...]:
        if field == "url":
            return self._articles_at(value)
        named = self._sources_called(value) if field == "source" else self._ids_called(field, value)
        if not named:
            self.unknown.append((field, value))
        return tuple(filter(None, named))

    def names(self, field: str) -> list[Any]:
        """Return each (id, name) of a field, or nothing if its values are not names."""
        if field not in self._names and (read := FIELDS[field].names):
            with self._database.read() as connection:
                self._names[field] = list(read(connection))
        return self._names.get(field, [])

    def _ids_called(self, field: str, value: str) -> list[int | None]:
        return [key for key, name in self.names(field) if is_among(value, [name])]

    def _sources_called(self, value: str) -> list[int]:
        if named := [row.id for row in self._sources if is_among(value, [row.name, row.url])]:
            return named
        if renamed := [row.id for row in self._sources if is_among(value, row.former_names)]:
            return renamed
        # No source has that very name, so take those that have it within theirs: `bbc` for `BBC News`.
        sought = _spaced(host_of(url) if (url := web_url(value)) else value)
        sought = sought.rstrip() if value.endswith("*") else sought
        return [row.id for row in self._sources if sought in _spaced(f"{row.name} {row.host}")]

    @cached_property
    def _sources(self) -> Sequence[Any]:
        with self._database.read() as connection:
            return store.source_aliases(connection)

    def _articles_at(self, text: str) -> tuple[int, ...]:
        if not (url := web_url(text)):
            return ()
        with self._database.read() as connection:
            return store.articles_at(connection, address_key(url))


def is_among(value: str, names: Iterable[str]) -> bool:
    """Return whether a query's value, which is in lower case and may end in `*`, is one of the names."""
    if value.endswith("*"):
        return any(name.lower().startswith(value[:-1]) for name in names)
    return any(name.lower() == value for name in names)


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
