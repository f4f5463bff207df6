"""Adding, changing and removing sources."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from harvester.urls import host_of
from newswinnow.articles.store import articles
from newswinnow.errors import Conflict, InvalidInput, NotFound
from newswinnow.inputs import is_id
from newswinnow.moments import now
from newswinnow.sources.spec import SourceSpec, validate
from newswinnow.sources.store import links, runs, sources
from newswinnow.sources.store.sources import Health, StoredSource
from newswinnow.storage import tables
from newswinnow.storage.database import Database, upsert
from newswinnow.storage.keys import source_key

# After a change to one of these, failed pages deserve another try.
_READING = {"include", "exclude", "render", "body_selector"}
_SETTLING = timedelta(seconds=30)
_CHUNK = 500  # sources in one transaction, so that a long import does not keep the workers waiting


class Added(NamedTuple):
    id: int
    new: bool  # false for a source that was there already, and is left as it was


class Report(NamedTuple):
    source: StoredSource
    outcomes: dict[str, int]
    latest: list[links.FetchedLink]
    runs: list[runs.Run]

    @property
    def is_changing(self) -> bool:
        """Whether a crawl is due or going on, or so recent that its articles may not be counted yet."""
        source = self.source
        settling = bool(self.latest) and now() - self.latest[0].fetched_at < _SETTLING
        due = source.poll_wanted or not source.polled_at or links.PENDING in self.outcomes
        return not source.paused and (settling or due)


def add(database: Database, specs: Sequence[SourceSpec]) -> list[Added]:
    """One answer for each spec, in order. A removed source comes back with its articles."""
    added: list[Added] = []
    for start in range(0, len(specs), _CHUNK):
        with database.write() as connection:
            added += _add(connection, specs[start : start + _CHUNK])
    return added


def _add(connection: Connection, specs: Sequence[SourceSpec]) -> Iterable[Added]:
    keys = [source_key(spec.url) for spec in specs]
    with_keys = select(tables.sources.c.key, tables.sources.c.id, tables.sources.c.removed).where(
        tables.sources.c.key.in_(keys)
    )
    before = {row.key: row for row in connection.execute(with_keys)}
    list_ids = {
        name: sources.list_id(connection, name) for name in {spec.list_name for spec in specs} if name
    }
    new: dict[str, dict[str, Any]] = {}
    for key, spec in zip(keys, specs, strict=True):
        if key not in before or before[key].removed:
            new.setdefault(
                key,
                _row(spec, list_ids.get(spec.list_name or ""))
                | _fresh_start()
                | {"added_at": now(), "host": host_of(spec.url)},
            )
    if rows := [row for key, row in new.items() if key not in before]:
        connection.execute(upsert(connection, tables.sources), rows)
    for key in new.keys() & before.keys():
        sources.change(connection, [before[key].id], new[key] | {"removed": False})
    ids = {row.key: row.id for row in connection.execute(with_keys)}
    return [Added(ids[key], new.pop(key, None) is not None) for key in keys]


def edit(database: Database, source_id: int, **changes: Any) -> StoredSource:
    """Change the given fields of `SourceSpec`, and leave the others."""
    with database.write() as connection:
        old = require(connection, source_id)
        spec = validate(**({name: getattr(old, name) for name in SourceSpec.model_fields} | changes))
        row = _row(spec, sources.list_id(connection, spec.list_name) if spec.list_name else None)
        twin = select(tables.sources.c.id).where(
            tables.sources.c.key == row["key"], tables.sources.c.id != source_id
        )
        if connection.scalar(twin):
            raise Conflict(f"{spec.url} is, or was, the address of another source.")
        changed = {name for name, value in spec if value != getattr(old, name)}
        if changed & {"url", "backfill", *_READING}:
            row |= _fresh_start()
        elif changed & {"interval", "paused"}:
            row["next_poll_at"] = now()
        if "url" in changed:
            row["host"] = host_of(spec.url)
            row["name"] = row["host"] if row["name"] == host_of(old.url) else row["name"]
        if changed & {"url", *_READING}:
            links.drop_fruitless(connection, [source_id])
        if row["name"] != old.name:
            former = select(tables.sources.c.former_names).where(tables.sources.c.id == source_id)
            row["former_names"] = [*connection.execute(former).scalar_one(), old.name]
        sources.change(connection, [source_id], row)
    if row["name"] != old.name:  # the search server's documents carry the name
        for ids in articles.id_batches(database, source_id=source_id):
            with database.write() as connection:
                articles.change(connection, ids)
    return get(database, source_id)


def pause(database: Database, ids: Collection[int], paused: bool = True) -> None:
    with database.write() as connection:
        sources.change(connection, ids, {"paused": paused, "next_poll_at": now()})


def crawl_now(database: Database, ids: Collection[int]) -> None:
    """Poll the sources that are not paused, and retry their failed links, ahead of the schedule."""
    with database.write() as connection:
        links.hasten(connection, ids)
    with database.write() as connection:  # apart, so that no transaction waits for locks on both tables
        sources.request_polls(connection, tables.sources.c.id.in_(ids))


def remove(database: Database, ids: Collection[int]) -> None:
    """Stop watching the sources. Their articles stay."""
    with database.write() as connection:
        sources.change(connection, ids, {"removed": True, "list_id": None})
        links.drop_fruitless(connection, ids)


def every(database: Database) -> list[StoredSource]:
    with database.read() as connection:
        return sources.find(connection)


def get(database: Database, source_id: int) -> StoredSource:
    with database.read() as connection:
        return require(connection, source_id)


def report(database: Database, source_id: int) -> Report:
    with database.read() as connection:
        source = require(connection, source_id)
        return Report(
            source,
            links.outcomes(connection, source_id),
            links.latest(connection, source_id),
            runs.history(connection, source_id),
        )


def require(connection: Connection, source_id: int) -> StoredSource:
    source = sources.get(connection, source_id) if is_id(source_id) else None
    if source is None:
        raise NotFound(f"There is no source {source_id}.")
    return source


def named(database: Database, text: str) -> StoredSource:
    """The one source with that id, address or name."""
    if text.isascii() and text.isdigit():
        return get(database, int(text))
    known = every(database)
    found = [source for source in known if source.name.lower() == text.lower()]
    if not found and " " not in text and ("." in text or ":" in text):
        key = source_key(validate(url=text).url)
        found = [source for source in known if source_key(source.url) == key]
    if not found:
        raise NotFound(f"No source has the address or name {text}.")
    if len(found) > 1:
        raise InvalidInput(f"{len(found)} sources are named {text}; give the id or the whole address of one.")
    return found[0]


def _row(spec: SourceSpec, list_id: int | None) -> dict[str, Any]:
    given = {name: value for name, value in spec if name != "list_name"}
    return given | {"key": source_key(spec.url), "name": spec.name or host_of(spec.url), "list_id": list_id}


def _fresh_start() -> dict[str, Any]:
    return {
        "next_poll_at": now(),
        "memory": {},
        "succeeded_at": None,
        "failures": 0,
        "health": Health.NEW,
        "cause": None,
    }
