"""The saved searches that ask for sources by name, list, tag or role, and would find nothing without them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from newswinnow.errors import InUse
from newswinnow.search.field_kinds import SourceField
from newswinnow.search.fields import FIELDS
from newswinnow.search.lookup import NameLookup, is_among
from newswinnow.search.narrowing import term
from newswinnow.search.parser import parse
from newswinnow.sources.spec import SourceSpec
from newswinnow.sources.store import dependents as store
from newswinnow.sources.store import sources
from newswinnow.storage.database import Database

# The settings that sources are about to be given, by their ids. None is a removal.
SourceChanges = Mapping[int, Mapping[str, Any] | None]


def refuse_if_emptied(database: Database, changes: SourceChanges) -> None:
    """Raise `InUse` if the changes would leave a term of a saved search without sources."""
    if sentences := emptied_by(database, changes):
        raise InUse(" ".join(sentences))


def emptied_by(database: Database, changes: SourceChanges, added: Sequence[SourceSpec] = ()) -> list[str]:
    """Return a sentence for each term, such as `tag:health`, whose last source the changes would take."""
    searches = defaultdict(list)
    with database.read() as connection:
        for name, query in store.saved_queries(connection) if changes else ():
            for asked in source_terms(query):
                searches[asked].append(name)
        present = {source.id: source for source in sources.every(connection)} if searches else {}
    staying = {
        key: replace(source, **settings) if settings else source
        for key, source in present.items()
        if (settings := changes.get(key, {})) is not None
    }
    lookup = NameLookup(database)

    def is_emptied(field: str, value: str) -> bool:
        named = present.keys() & lookup(field, value)
        if field == "source":  # which answers to its former names too
            return bool(named) and named.isdisjoint(staying)
        afterwards = (_names(source, field) for source in (*staying.values(), *added))
        return bool(named) and not any(is_among(value, names) for names in afterwards)

    return [
        f"That leaves no source for {term(*asked)}, which these saved searches ask for: {', '.join(names)}."
        for asked, names in searches.items()
        if is_emptied(*asked)
    ]


def empty_terms(database: Database, query: str) -> list[str]:
    """Return the terms of a query whose names exist, but stand for no source or only for removed ones."""
    lookup = NameLookup(database)
    named = {asked: lookup(*asked) for asked in source_terms(query)}
    with database.read() as connection:
        return [
            term(*asked)
            for asked, ids in named.items()
            if asked not in lookup.unknown and not store.any_present(connection, ids)
        ]


def source_terms(query: str) -> list[tuple[str, str]]:
    """Return each field and value by which a query asks for sources. The values are in lower case."""
    terms: list[tuple[str, str]] = []

    def note(field: str, value: str) -> tuple[int, ...]:
        if isinstance(FIELDS.get(field), SourceField):
            terms.append((field, value))
        return ()

    parse(query, note)
    return list(dict.fromkeys(terms))


def _names(source: SourceSpec, field: str) -> Sequence[str]:
    lists = [source.list_name] if source.list_name else []
    return {"list": lists, "tag": source.tags, "role": [source.role]}[field]
