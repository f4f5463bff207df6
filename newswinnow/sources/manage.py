"""Adding, finding and editing sources."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from newswinnow.accounts.edits import OPERATOR, Author, accept, edited, require_unchanged
from newswinnow.articles.store import articles
from newswinnow.errors import Conflict, InvalidInput, NotFound
from newswinnow.moments import now
from newswinnow.sources import changes
from newswinnow.sources.dependents import refuse_if_emptied
from newswinnow.sources.spec import FIELDS, SourceSpec, as_json, read_settings, validate
from newswinnow.sources.store import links, lists, runs, sources
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection, Database
from newswinnow.storage.keys import source_key

_SETTLING = timedelta(seconds=30)
_CHUNK = 500  # sources in one transaction, so that a long import does not keep the workers waiting


class AddedSource(NamedTuple):
    id: int
    new: bool  # false for a source that was there already, and is left as it was


class CrawlReport(NamedTuple):
    source: StoredSource
    outcomes: dict[str, int]
    latest: list[links.FetchedLink]
    runs: list[runs.Run]

    @property
    def is_changing(self) -> bool:
        """Return whether a crawl is due or going on, or so recent that its articles may not be counted."""
        source = self.source
        lately = [source.polled_at, *(link.fetched_at for link in self.latest[:1])]
        settling = any(moment and now() - moment < _SETTLING for moment in lately)
        due = source.poll_wanted or source.next_poll_at <= now() or links.PENDING in self.outcomes
        return not source.paused and (settling or due)


def add(database: Database, specs: Sequence[SourceSpec]) -> list[AddedSource]:
    """Return the source of each spec, in order. A removed source comes back with its articles."""
    added: list[AddedSource] = []
    for start in range(0, len(specs), _CHUNK):
        with database.write() as connection:
            added += _add(connection, specs[start : start + _CHUNK])
    return added


def _add(connection: Connection, specs: Sequence[SourceSpec]) -> list[AddedSource]:
    keys = [source_key(spec.url) for spec in specs]
    before = sources.by_key(connection, keys)
    new: dict[str, dict[str, Any]] = {}
    for key, spec in zip(keys, specs, strict=True):
        if key not in new and (key not in before or before[key].removed):
            new[key] = changes.new_row(spec)
    _put_in_lists(connection, new.values())
    sources.insert(connection, [row for key, row in new.items() if key not in before])
    for key in new.keys() & before.keys():
        sources.change(connection, [before[key].id], new[key])
    after = sources.by_key(connection, keys)
    return [AddedSource(after[key].id, new.pop(key, None) is not None) for key in keys]


def edit(
    database: Database, source_id: int, author: Author = OPERATOR, force: bool = True, /, **typed: Any
) -> StoredSource:
    """Return the source with the fields that the author edited changed, and the others as they were.

    Without `force`, raise `InUse` if it would leave a saved search without the sources that it names.
    """
    wanted = read_settings(typed)
    if not force:
        refuse_if_emptied(database, {source_id: _only(wanted, edited(author.seen, as_json(wanted)))})
    edit_many(database, {source_id: wanted}, author)
    return get(database, source_id)


def edit_many(database: Database, settings: Mapping[int, dict[str, Any]], author: Author) -> None:
    """Give each source its settings, by its id."""
    ids, renamed = sorted(settings), []
    for start in range(0, len(ids), _CHUNK):
        with database.write() as connection:
            for source_id in ids[start : start + _CHUNK]:
                old = sources.require(connection, source_id, lock=True)
                if "name" in _edit(connection, old, _accepted(connection, old, settings[source_id], author)):
                    renamed.append(source_id)
    for source_id in renamed:  # the search server's documents carry the name
        for article_ids in articles.id_batches(database, source_id=source_id):
            with database.write() as connection:
                articles.change(connection, article_ids)


def _accepted(
    connection: Connection, old: StoredSource, wanted: dict[str, Any], author: Author
) -> dict[str, Any]:
    accepted = accept(connection, f"source {old.id}", as_json(old.settings()), as_json(wanted), author)
    return _only(wanted, accepted)


def _only(settings: dict[str, Any], public_names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if FIELDS[name].public_name in public_names}


def _edit(connection: Connection, old: StoredSource, settings: dict[str, Any]) -> Collection[str]:
    """Give a source the settings, and return the names of the columns that changed."""
    values, retries_pages = changes.edit_of(old, settings)
    if "key" in values:
        _take_address(connection, old.id, values["key"], values["url"])
    if "name" in values:
        sources.keep_former_name(connection, old.id, old.name)
    if "list_name" in values:
        _put_in_lists(connection, [values])
    if retries_pages:
        links.drop_fruitless(connection, [old.id])
    if values:
        sources.change(connection, [old.id], values)
    return values.keys()


def _take_address(connection: Connection, source_id: int, key: str, url: str) -> None:
    holder = sources.by_key(connection, [key]).get(key)
    if holder and holder.removed:
        sources.free_key(connection, holder.id)
    elif holder and holder.id != source_id:
        name = sources.require(connection, holder.id).name
        raise Conflict(f"{url} is the address of another source, {name}.")


def _put_in_lists(connection: Connection, rows: Collection[dict[str, Any]]) -> None:
    """Replace each row's `list_name` by a `list_id`."""
    list_ids = lists.find_or_create(connection, [row["list_name"] for row in rows if row["list_name"]])
    for row in rows:
        row["list_id"] = list_ids.get(row.pop("list_name"))


def crawl_now(database: Database, ids: Collection[int]) -> None:
    """Poll the sources that are not paused, and retry their failed links, ahead of the schedule."""
    with database.write() as connection:
        links.hasten(connection, ids)
    with database.write() as connection:  # apart, so that no transaction waits for locks on both tables
        sources.request_polls(connection, ids)


def remove(database: Database, ids: Collection[int], author: Author = OPERATOR) -> None:
    """Stop watching the sources, unless one is no longer as the author saw it. Their articles stay."""
    with database.write() as connection:
        for source in sources.load(connection, ids, lock=True) if author.seen else ():
            require_unchanged(connection, f"source {source.id}", as_json(source.settings()), author)
        stop_watching(connection, ids)


def stop_watching(connection: Connection, ids: Collection[int]) -> None:
    sources.change(connection, ids, {"removed": True, "list_id": None})
    links.drop_fruitless(connection, ids)


def every(database: Database) -> list[StoredSource]:
    with database.read() as connection:
        return sources.every(connection)


def get(database: Database, source_id: int) -> StoredSource:
    with database.read() as connection:
        return sources.require(connection, source_id)


def report(database: Database, source_id: int) -> CrawlReport:
    with database.read() as connection:
        return CrawlReport(
            sources.require(connection, source_id),
            links.outcomes(connection, source_id),
            links.latest(connection, source_id),
            runs.history(connection, source_id),
        )


def named(database: Database, text: str) -> StoredSource:
    """Return the one source with that id, address or name."""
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
