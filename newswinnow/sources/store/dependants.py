"""The saved searches, which may depend on a source, a list or a tag. This only reads."""

from sqlalchemy import Connection, select

from newswinnow.storage.tables import searches


def saved_queries(connection: Connection) -> list[tuple[str, str]]:
    """Return the name and the query of each saved search."""
    rows = connection.execute(select(searches.c.name, searches.c.query).order_by(searches.c.id))
    return [(name, query) for name, query in rows]
