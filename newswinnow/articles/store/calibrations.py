"""The desk's own calibration of each language. A new one replaces the last."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, inspect, select

from detector import Calibration
from newswinnow.moments import now
from newswinnow.storage.tables import calibrations


@dataclass(frozen=True, slots=True)
class StoredCalibration(Calibration):
    query: str
    made_at: datetime


def can_exist(connection: Connection) -> bool:
    """Return whether the database has been migrated far enough to hold calibrations."""
    return inspect(connection).has_table(calibrations.name)


def load(connection: Connection) -> list[StoredCalibration]:
    rows = connection.execute(select(calibrations).order_by(calibrations.c.language)).mappings()
    return [StoredCalibration(**row) for row in rows]


def save(connection: Connection, calibration: Calibration, query: str) -> None:
    remove(connection, [calibration.language])
    connection.execute(insert(calibrations).values(**asdict(calibration), query=query, made_at=now()))


def remove(connection: Connection, languages: Collection[str]) -> int:
    """Return how many of the languages had a calibration."""
    return connection.execute(delete(calibrations).where(calibrations.c.language.in_(languages))).rowcount
