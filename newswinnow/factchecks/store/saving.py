"""The one writer of fact-checks. It announces each that is new or changed."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update

from newswinnow.factchecks import duplicates
from newswinnow.factchecks.factcheck import FactCheck, Provenance, StoredFactCheck
from newswinnow.factchecks.ratings import RatingClass, sort_rating
from newswinnow.factchecks.store import wordings
from newswinnow.factchecks.store.factchecks import EVERY, record
from newswinnow.jobs.job import Priority
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import Upsert, update_in_order, upsert
from newswinnow.storage.keys import address_key
from newswinnow.storage.tables import factcheck_appearances, factchecks

_FEW_CLAIMS = 10  # an address that has more is a list, on which a similar claim is no correction
_REWRITE = update(factchecks).where(factchecks.c.id == bindparam("factcheck_id"))


@dataclass(frozen=True, slots=True)
class SavedFactChecks:
    """The ids of the fact-checks that were saved, by what became of each."""

    added: list[int]
    updated: list[int]
    unchanged: list[int]

    @property
    def ids(self) -> list[int]:
        return self.added + self.updated + self.unchanged


def save(
    connection: Connection,
    arrivals: Iterable[FactCheck],
    provenance: Provenance = Provenance.IMPORT,
    named_before: Container[int] = (),
) -> SavedFactChecks:
    """Store up to a few thousand fact-checks. One that repeats or rewords a stored one updates it.

    `named_before` has the ids that earlier batches of the same file gave. A claim that resembles one of
    those is another claim of its page, and not a correction.
    """
    by_key, pages = _keyed(arrivals)
    repeated = _repeated(connection, by_key, pages, named_before)
    changed, unchanged = {}, []
    for key, stored in repeated.items():
        both = duplicates.merged(stored, by_key.pop(key))
        if both.values() != stored.values():
            changed[stored.id] = both
        else:
            unchanged.append(stored.id)
    rewrite(connection, changed, _priority(provenance))
    return SavedFactChecks(_insert(connection, by_key, pages, provenance), list(changed), unchanged)


def rewrite(
    connection: Connection, changed: Mapping[int, FactCheck], priority: Priority = Priority.NEW
) -> None:
    """Give stored fact-checks these values, by id."""
    if not changed:
        return
    mappings = wordings.mappings(connection)
    rows = [
        {**_row(factcheck, duplicates.page_key(factcheck), mappings), "factcheck_id": factcheck_id}
        for factcheck_id, factcheck in sorted(changed.items())
    ]
    connection.execute(_REWRITE, rows)
    connection.execute(delete(factcheck_appearances).where(factcheck_appearances.c.factcheck_id.in_(changed)))
    _finish(connection, changed, priority)


def insert(connection: Connection, new: Iterable[FactCheck], provenance: Provenance) -> list[int]:
    """Store the fact-checks that are not there yet, change no other, and return the new ids."""
    by_key, pages = _keyed(new)
    return _insert(connection, by_key, pages, provenance)


def set_withdrawn(connection: Connection, ids: Collection[int], withdrawn: bool) -> int:
    """Return how many of the fact-checks were not so before."""
    change = update_in_order(factchecks.c.id, factchecks.c.id.in_(ids), factchecks.c.withdrawn != withdrawn)
    changed = connection.scalars(
        change.values(withdrawn=withdrawn, changed_at=now()).returning(factchecks.c.id)
    ).all()
    _announce_change(connection, changed)
    return len(changed)


def set_class(connection: Connection, ids: Collection[int], rating_class: RatingClass) -> None:
    if ids:
        values = {"rating_class": rating_class, "changed_at": now()}
        connection.execute(_REWRITE, [{"factcheck_id": each, **values} for each in ids])
        _announce_change(connection, ids)


def _announce_change(connection: Connection, ids: Collection[int]) -> None:
    announce(connection, Event.FACTCHECK_CHANGED, ids, Priority.BACKGROUND if len(ids) > 1 else Priority.NEW)


def _keyed(arrivals: Iterable[FactCheck]) -> tuple[dict[str, FactCheck], dict[str, str | None]]:
    """Return each distinct fact-check, and the key of its page, by its own key."""
    by_key: dict[str, FactCheck] = {}
    pages: dict[str, str | None] = {}
    for arrival in arrivals:
        page = duplicates.page_key(arrival)
        key = duplicates.claim_key(page, arrival.claim)
        by_key[key], pages[key] = duplicates.merged(by_key[key], arrival) if key in by_key else arrival, page
    return by_key, pages


def _repeated(
    connection: Connection,
    arrivals: Mapping[str, FactCheck],
    pages: Mapping[str, str | None],
    named_before: Container[int],
) -> dict[str, StoredFactCheck]:
    """Return the stored fact-check that each arrival repeats or rewords, by the arrival's key."""
    locked = (
        EVERY.add_columns(*factchecks.c["key", "address_key"]).order_by("id").with_for_update(key_share=True)
    )
    repeated = {
        row.key: record(row) for row in connection.execute(locked.where(factchecks.c.key.in_(arrivals)))
    }
    new = {key: page for key, page in pages.items() if page and key not in repeated}
    with_few_claims = (
        select(factchecks.c.address_key)
        .where(factchecks.c.address_key.in_(set(new.values())))
        .group_by(factchecks.c.address_key)
        .having(func.count() <= _FEW_CLAIMS)
    )
    unnamed = defaultdict(list)
    for row in connection.execute(
        locked.where(factchecks.c.address_key.in_(with_few_claims.correlate(None)))
    ):
        if row.key not in arrivals and row.id not in named_before:
            unnamed[row.address_key].append(record(row))
    for key, page in new.items():
        if page in unnamed and (reworded := duplicates.corrected(arrivals[key].claim, unnamed[page])):
            unnamed[page].remove(reworded)
            repeated[key] = reworded
    return repeated


def _insert(
    connection: Connection,
    new: Mapping[str, FactCheck],
    pages: Mapping[str, str | None],
    provenance: Provenance,
) -> list[int]:
    if not new:
        return []
    mappings, first = (
        wordings.mappings(connection),
        {"provenance": provenance, "withdrawn": False, "added_at": now()},
    )
    rows = [_row(factcheck, pages[key], mappings) | first for key, factcheck in new.items()]
    inserted = connection.execute(upsert(connection, factchecks, _returning_ids), rows)
    added = {factcheck_id: new[key] for factcheck_id, key in inserted}
    _finish(connection, added, _priority(provenance))
    return sorted(added)


def _returning_ids(insert: Upsert) -> Any:
    return insert.on_conflict_do_nothing().returning(factchecks.c.id, factchecks.c.key)


def _row(factcheck: FactCheck, page: str | None, mappings: Mapping[str, str]) -> dict[str, Any]:
    wording = wordings.wording_key(factcheck.rating)
    return factcheck.values() | {
        "key": duplicates.claim_key(page, factcheck.claim),
        "address_key": page,
        "wording_key": wording,
        "rating_class": mappings.get(wording) or sort_rating(factcheck.rating),
        "changed_at": now(),
    }


def _finish(connection: Connection, written: Mapping[int, FactCheck], priority: Priority) -> None:
    """Make the fact-checks findable by their appearances, and announce them."""
    rows = [
        {"address_key": key, "factcheck_id": factcheck_id}
        for factcheck_id, factcheck in written.items()
        for key in set(map(address_key, factcheck.appearances))
    ]
    if rows:
        connection.execute(upsert(connection, factcheck_appearances), rows)
    announce(connection, Event.FACTCHECK_CHANGED, written, priority)


def _priority(provenance: Provenance) -> Priority:
    """Return the priority of the work that follows, so that a large import holds up no new article."""
    return Priority.BACKGROUND if provenance is Provenance.IMPORT else Priority.NEW
