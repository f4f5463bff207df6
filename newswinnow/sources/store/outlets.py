"""The source to which an article is credited when no crawl of its own source brought it."""

from urllib.parse import urlsplit

from sqlalchemy import Connection, bindparam, select

from harvester.options import Render
from harvester.urls import host_of
from newswinnow.moments import now
from newswinnow.storage.database import upsert
from newswinnow.storage.keys import source_key
from newswinnow.storage.tables import sources

_OF_HOST = (
    select(sources.c.id, sources.c.name)
    .where(sources.c.host == bindparam("host"))
    .order_by(sources.c.removed, sources.c.id)
)


def outlet_id(connection: Connection, url: str, name: str | None = None) -> int:
    """Return the source of an address's host, the one named `name` if it has several.

    Where there is none, one is made that is not watched. Adding that site later takes it over.
    """
    host = host_of(url)
    if known := connection.execute(_OF_HOST, {"host": host}).all():
        return next((row.id for row in known if row.name.casefold() == (name or "").casefold()), known[0].id)
    parts = urlsplit(url)
    home = f"{parts.scheme}://{parts.netloc.lower()}/"
    row = {"key": source_key(home), "url": home, "host": host, "name": name or host, "removed": True}
    row |= {"tags": [], "include": [], "exclude": [], "render": Render.AUTO, "backfill": 0, "paused": False}
    connection.execute(upsert(connection, sources), row | {"added_at": now(), "next_poll_at": now()})
    return connection.execute(select(sources.c.id).where(sources.c.key == row["key"])).scalar_one()


def body_selector(connection: Connection, source_id: int) -> str | None:
    """Return the selector of a source, whether or not it is still watched."""
    return connection.scalar(select(sources.c.body_selector).where(sources.c.id == source_id))
