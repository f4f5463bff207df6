"""Acting on many sources at once, with a count of what happened to them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from newswinnow.accounts.edits import OPERATOR, Author, require_each_unchanged
from newswinnow.accounts.store import last_edits
from newswinnow.errors import InvalidInput
from newswinnow.moments import now
from newswinnow.sources import manage
from newswinnow.sources.dependents import refuse_if_emptied
from newswinnow.sources.spec import FIELDS
from newswinnow.sources.store import lists, sources
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection, Database

_CHUNK = 5000  # a statement takes only so many parameters


class BulkAction(StrEnum):
    CRAWL = "crawl"
    PAUSE = "pause"
    RESUME = "resume"
    MOVE = "move"
    ROLE = "role"
    REMOVE = "remove"


@dataclass(frozen=True, slots=True)
class BulkReport:
    """The sources that the action was done to, and those that it was not, by the reason."""

    done: int = 0
    unchanged: int = 0  # they were so already
    paused: int = 0  # and so not crawled
    gone: int = 0  # removed, or never there


def apply(
    database: Database,
    action: BulkAction,
    source_ids: Sequence[int],
    list_id: int | None = None,
    role: str | None = None,
    force: bool = True,
    author: Author = OPERATOR,
) -> BulkReport:
    """Return what came of the action. `list_id` is for a move, and `role` for a change of role.

    Without `force`, it raises `InUse` if it would leave a saved search without the sources that it names.
    The author's `seen` may have the `basis` of each source under its id.
    """
    if action is BulkAction.ROLE and not role:
        raise InvalidInput("Choose the role to give them.")
    with database.read() as connection:
        is_to_list = action is BulkAction.MOVE and list_id is not None
        list_name = lists.require(connection, list_id or 0).name if is_to_list else None
    settings: dict[BulkAction, dict[str, Any]] = {
        BulkAction.PAUSE: {"paused": True},
        BulkAction.RESUME: {"paused": False},
        BulkAction.MOVE: {"list_id": list_id, "list_name": list_name},
        BulkAction.ROLE: {"role": FIELDS["role"].read(role)},
    }
    if not force and action is not BulkAction.CRAWL:
        refuse_if_emptied(database, dict.fromkeys(source_ids, settings.get(action)))
    distinct = list(dict.fromkeys(source_ids))
    counts: Counter[str] = Counter()
    for start in range(0, len(distinct), _CHUNK):
        ids = distinct[start : start + _CHUNK]
        if action in settings:
            counts.update(_set(database, ids, settings[action], author))
        elif action is BulkAction.CRAWL:
            counts.update(_crawl(database, ids))
        else:
            counts.update(_remove(database, ids, author))
    return BulkReport(**counts, gone=len(distinct) - counts.total())


def basis(shown: Iterable[StoredSource]) -> dict[str, dict[str, Any]]:
    """Return the values that an action on the sources would overwrite, by their ids."""
    return {
        str(each.id): {"role": each.role, "list": each.list_name, "paused": each.paused} for each in shown
    }


def _set(database: Database, ids: Sequence[int], setting: dict[str, Any], author: Author) -> dict[str, int]:
    name, value = next(iter(setting.items()))
    with database.write() as connection:
        field, shown = name.removesuffix("_id"), value
        if name == "list_id" and value is not None:
            shown = lists.require(connection, value, lock=True).name
        found = sources.load(connection, ids, lock=True)
        differing = [source for source in found if getattr(source, name) != value]
        _require_as_seen(connection, differing, author, field)
        for source in differing:
            last_edits.note(connection, f"source {source.id}", {field: shown}, author.user_id)
        due = {"next_poll_at": now()} if name == "paused" else {}
        sources.change(connection, [source.id for source in differing], {name: value} | due)
    return {"done": len(differing), "unchanged": len(found) - len(differing)}


def _require_as_seen(
    connection: Connection, found: Sequence[StoredSource], author: Author, field: str | None = None
) -> None:
    """Raise `StaleWrite` if the field, or else any of their basis, has been set since the author saw it."""
    current = ({field: each[field]} if field else each for each in basis(found).values())
    records = ((source.id, source.name, values) for source, values in zip(found, current, strict=True))
    require_each_unchanged(connection, "source", records, author)


def _crawl(database: Database, ids: Sequence[int]) -> dict[str, int]:
    with database.read() as connection:
        found = sources.load(connection, ids)
    running = [source.id for source in found if not source.paused]
    manage.crawl_now(database, running)
    return {"done": len(running), "paused": len(found) - len(running)}


def _remove(database: Database, ids: Sequence[int], author: Author) -> dict[str, int]:
    with database.write() as connection:
        found = sources.load(connection, ids, lock=True)
        _require_as_seen(connection, found, author)
        manage.stop_watching(connection, [source.id for source in found])
    return {"done": len(found)}
