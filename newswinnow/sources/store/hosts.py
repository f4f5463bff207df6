"""Turns at each host, in SQL, so that politeness holds across workers and restarts."""

import time
from datetime import datetime

from sqlalchemy import Connection, Executable, bindparam, delete, select, update

from newswinnow.storage.database import Database, Upsert, upsert
from newswinnow.storage.tables import hosts

_KEPT_SECONDS = 3600  # so that a host which is polled often keeps its row

_FREE_AT = select(hosts.c.free_at).where(hosts.c.host == bindparam("name"))
_RELEASE = update(hosts).where(hosts.c.host == bindparam("name"))


def _when_free(insert: Upsert) -> Executable:
    return insert.on_conflict_do_update(
        index_elements=["host"],
        set_={"free_at": insert.excluded.free_at},
        where=hosts.c.free_at <= bindparam("now"),
    ).returning(hosts.c.host)


def forget_free(connection: Connection, moment: datetime) -> None:
    """Delete the hosts that have long been free. A host without a row is free too."""
    connection.execute(delete(hosts).where(hosts.c.free_at < moment.timestamp() - _KEPT_SECONDS))


class SharedLedger:
    """The harvester's `HostLedger`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def acquire(self, host: str, seconds: float) -> float:
        with self._database.write() as connection:
            moment = time.time()
            hold = {"host": host, "free_at": moment + seconds, "now": moment}
            if connection.scalar(upsert(connection, hosts, _when_free), hold):
                return 0
            return max(connection.execute(_FREE_AT, {"name": host}).scalar_one() - moment, 0.001)

    def release(self, host: str, pause: float) -> None:
        with self._database.write() as connection:
            connection.execute(_RELEASE, {"name": host, "free_at": time.time() + pause})
