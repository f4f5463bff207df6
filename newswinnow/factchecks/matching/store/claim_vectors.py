"""The vector of each fact-check's claim."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, select, update

from detector.claims import VECTORS
from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.matching.store import serials
from newswinnow.factchecks.store.factchecks import EVERY, record
from newswinnow.storage.database import replacing, upsert
from newswinnow.storage.tables import claim_vectors, factchecks

_USABLE = case((claim_vectors.c.encoder == VECTORS, claim_vectors.c.vector))
_ENCODED = EVERY.add_columns(
    _USABLE.label("vector"), claim_vectors.c.fingerprint, claim_vectors.c.serial
).outerjoin_from(factchecks, claim_vectors)
_SINCE = _ENCODED.where(claim_vectors.c.serial > bindparam("serial")).order_by(claim_vectors.c.serial)
_CHECKED = update(claim_vectors).where(claim_vectors.c.factcheck_id == bindparam("factcheck"))


class EncodedClaim(NamedTuple):
    """A fact-check with what is stored of its vector, which may be nothing or out of date."""

    factcheck: StoredFactCheck
    vector: bytes | None
    fingerprint: str | None
    serial: int


def load(connection: Connection, ids: Collection[int]) -> list[EncodedClaim]:
    rows = connection.execute(_ENCODED.where(factchecks.c.id.in_(ids)))
    return [EncodedClaim(record(row), row.vector, row.fingerprint, row.serial or 0) for row in rows]


def written_since(connection: Connection, serial: int) -> Iterator[list[EncodedClaim]]:
    """Yield the claims whose vectors were written after that serial, in batches."""
    for rows in connection.execute(_SINCE.execution_options(yield_per=5000), {"serial": serial}).partitions():
        yield [EncodedClaim(record(row), row.vector, row.fingerprint, row.serial) for row in rows]


def lacking(connection: Connection) -> Sequence[int]:
    """Return the fact-checks that have no vector by today's encoder, or have changed since they got one."""
    stale = (claim_vectors.c.encoder != VECTORS) | (claim_vectors.c.changed_at < factchecks.c.changed_at)
    query = select(factchecks.c.id).outerjoin_from(factchecks, claim_vectors)
    return connection.scalars(query.where(claim_vectors.c.serial.is_(None) | stale)).all()


def save(connection: Connection, encoded: Sequence[tuple[StoredFactCheck, str, bytes | None]]) -> None:
    """Store each fact-check's fingerprint and vector."""
    if not encoded:
        return
    shared = {"serial": serials.take(connection).latest, "encoder": VECTORS}
    rows = [
        {"factcheck_id": each.id, "changed_at": each.changed_at, "fingerprint": fingerprint, "vector": vector}
        for each, fingerprint, vector in encoded
    ]
    connection.execute(upsert(connection, claim_vectors, replacing), [row | shared for row in rows])


def note_unchanged(connection: Connection, unchanged: Sequence[StoredFactCheck]) -> None:
    """Record that these fact-checks' vectors still hold."""
    if unchanged:
        connection.execute(
            _CHECKED, [{"factcheck": each.id, "changed_at": each.changed_at} for each in unchanged]
        )
