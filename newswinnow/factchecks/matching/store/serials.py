"""The numbers that put the writes of vectors in one order."""

from typing import NamedTuple

from sqlalchemy import Connection, Executable, update

from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.tables import vector_serials


class Serials(NamedTuple):
    latest: int
    looked_back: int


def take(connection: Connection) -> Serials:
    """Return the next serial. Nobody else gets one until this transaction ends."""
    first = {"id": 1, "latest": 1, "looked_back": 0}
    return Serials(*connection.execute(upsert(connection, vector_serials, _counted), first).one())


def note_look_back(connection: Connection, serial: int) -> None:
    """Record that articles are being sought for the claim with this serial."""
    if take(connection).looked_back < serial:
        connection.execute(update(vector_serials).values(looked_back=serial))


def _counted(insert: Upsert) -> Executable:
    counted = insert.on_conflict_do_update(
        index_elements=["id"], set_={"latest": vector_serials.c.latest + 1}
    )
    return counted.returning(*vector_serials.c[Serials._fields])
