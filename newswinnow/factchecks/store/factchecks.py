"""Reading the table of fact-checks."""

from collections.abc import Collection, Iterator
from dataclasses import fields

from sqlalchemy import Connection, func, select

from newswinnow.factchecks import duplicates
from newswinnow.factchecks.factcheck import FactCheck, Provenance, StoredFactCheck
from newswinnow.factchecks.ratings import RatingClass
from newswinnow.inputs import is_id
from newswinnow.storage.records import Record, Selection, row_by_id
from newswinnow.storage.tables import factchecks

_FIELDS = [field.name for field in fields(StoredFactCheck)]
EVERY = select(*factchecks.c[*_FIELDS])
# Spelled so that no index serves it, or SQLite would begin a join by walking every fact-check in use.
IN_USE = factchecks.c.withdrawn.is_not(True)


def require(connection: Connection, factcheck_id: int, *, lock: bool = False) -> StoredFactCheck:
    query = EVERY.with_for_update(key_share=True) if lock else EVERY
    return record(row_by_id(connection, query, factchecks, factcheck_id, "fact-check"))


def load(connection: Connection, ids: Collection[int]) -> dict[int, StoredFactCheck]:
    """Return the fact-checks by id, the withdrawn ones included."""
    found = records(connection, EVERY.where(factchecks.c.id.in_(list(filter(is_id, ids)))))
    return {factcheck.id: factcheck for factcheck in found}


def with_identity(connection: Connection, factcheck: FactCheck) -> StoredFactCheck | None:
    """Return the stored fact-check that has the same page and claim."""
    key = duplicates.claim_key(duplicates.page_key(factcheck), factcheck.claim)
    return next(records(connection, EVERY.where(factchecks.c.key == key)), None)


def last_own_checker(connection: Connection) -> str | None:
    signed = select(factchecks.c.checker).where(
        factchecks.c.provenance == Provenance.DESK, factchecks.c.checker != ""
    )
    return connection.scalar(signed.order_by(factchecks.c.id.desc()).limit(1))


def any_in_use(connection: Connection) -> bool:
    return connection.scalar(select(factchecks.c.id).where(IN_USE).limit(1)) is not None


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(IN_USE)).scalar_one()


def records(connection: Connection, query: Selection) -> Iterator[StoredFactCheck]:
    return map(record, connection.execute(query))


def record(row: Record) -> StoredFactCheck:
    """Return the fact-check of a row that starts with the columns of `EVERY`."""
    values = dict(zip(_FIELDS, row, strict=False))
    values["appearances"] = tuple(values["appearances"])
    values["rating_class"] = RatingClass(values["rating_class"])
    values["provenance"] = Provenance(values["provenance"])
    return StoredFactCheck(**values)
