"""The saved searches, which may depend on a source, a list or a tag. This only reads."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from newswinnow.storage.tables import searches, sources


def saved_queries(connection: Connection) -> list[tuple[str, str]]:
    """Return the name and the query of each saved search."""
    rows = connection.execute(select(searches.c.name, searches.c.query).order_by(searches.c.id))
    return [(name, query) for name, query in rows]


def any_present(connection: Connection, source_ids: Collection[int]) -> bool:
    """Return whether any of the sources has not been removed."""
    removed = connection.scalars(select(sources.c.id).where(sources.c.removed))
    return not set(removed).issuperset(source_ids)
