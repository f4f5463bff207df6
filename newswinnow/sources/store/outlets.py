"""The source to which an article is credited when no crawl of its own source brought it."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from sqlalchemy import Connection, bindparam, select

from harvester.options import Render
from harvester.urls import host_of
from newswinnow.labels import SourceRole
from newswinnow.moments import now
from newswinnow.sources.sections import is_section_page_of, lies_within
from newswinnow.storage.database import upsert
from newswinnow.storage.keys import digest, source_key
from newswinnow.storage.records import Record
from newswinnow.storage.tables import sources

_MOST_OF_A_HOST = 500
_OF_HOST = (
    select(*sources.c["id", "name", "url", "role", "removed"])
    .where(sources.c.host == bindparam("host"))
    .order_by(sources.c.removed, sources.c.id)
    .limit(_MOST_OF_A_HOST)
)
_CHECKERS_OF_HOST = _OF_HOST.where(sources.c.role == SourceRole.FACT_CHECKER, ~sources.c.removed)


def outlet_id(connection: Connection, url: str, name: str | None = None) -> int:
    """Return the source of an address's host, the one named `name` if it has several.

    Where there is none, one is made that is not watched. Adding that site later takes it over. A
    fact-checker gets only the pages of its own section, since its markup is believed.
    """
    host = host_of(url)
    on_host = connection.execute(_OF_HOST, {"host": host}).all()
    known = [row for row in on_host if row.role != SourceRole.FACT_CHECKER or lies_within(url, row.url)]
    for row in known:
        if name and row.name.casefold() == name.casefold():
            return row.id
    # An archive may name many outlets under one host, such as that of a web archive.
    is_another = bool(name) and all(row.removed and row.name != host for row in known)
    if known and not is_another:
        return _in_checkers_section(known, url) or known[0].id
    parts = urlsplit(url)
    home = f"{parts.scheme}://{parts.netloc.lower()}/"
    key = digest(source_key(home), name.casefold()) if known and name else source_key(home)
    new = {"key": key, "url": home, "host": host, "name": name or host, "removed": True}
    new |= {"tags": [], "include": [], "exclude": [], "render": Render.AUTO, "backfill": 0, "paused": False}
    connection.execute(upsert(connection, sources), new | {"added_at": now(), "next_poll_at": now()})
    return connection.execute(select(sources.c.id).where(sources.c.key == key)).scalar_one()


def section_checker_id(connection: Connection, url: str) -> int | None:
    """Return the fact-checker that is the section of a site in which a page lies, if there is one."""
    return _in_checkers_section(connection.execute(_CHECKERS_OF_HOST, {"host": host_of(url)}).all(), url)


def _in_checkers_section(rows: Sequence[Record], url: str) -> int | None:
    checkers = (row for row in rows if row.role == SourceRole.FACT_CHECKER and not row.removed)
    return next((row.id for row in checkers if is_section_page_of(url, row.url)), None)


def body_selector(connection: Connection, source_id: int) -> str | None:
    """Return the selector of a source, whether or not it is still watched."""
    return connection.scalar(select(sources.c.body_selector).where(sources.c.id == source_id))
