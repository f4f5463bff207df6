"""The rows of destinations."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Table, exists, func, insert, literal, select, update

from newswinnow.jobs.job import JobState
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.storage.database import Connection
from newswinnow.storage.records import Record, free_name, row_by_id
from newswinnow.storage.tables import alerts, destinations, jobs, searches, troubles
from newswinnow.storage.tables.columns import Moment

_destination = destinations.c
_BOUND_FOR_IT: dict[Table, ColumnElement[bool]] = {
    alerts: (alerts.c.search_id == searches.c.id) & (searches.c.destination_id == _destination.id),
    troubles: troubles.c.destination_id == _destination.id,
}


def every(connection: Connection) -> Sequence[Record]:
    return connection.execute(select(destinations).order_by(func.lower(_destination.name))).all()


def require(connection: Connection, destination_id: int, lock: bool = False) -> Record:
    query = select(destinations).with_for_update(key_share=True) if lock else select(destinations)
    return row_by_id(connection, query, destinations, destination_id, "destination")


def available_name(connection: Connection, name: str, own_id: int = 0) -> str:
    """Return the name, unless another destination has it."""
    return free_name(connection, destinations, name, "destination", own_id)


def count_due(connection: Connection, destination_id: int) -> int:
    """Count the alerts and warnings whose time has come, and that some recipient lacks."""
    counts = (
        select(func.count()).where(_destination.id == destination_id, bound, table.c.due_at <= now())
        for table, bound in _BOUND_FOR_IT.items()
    )
    return sum(connection.execute(count).scalar_one() for count in counts)


def queued_at(connection: Connection, destination_id: int) -> datetime | None:
    """Return when the destination's job is to run, if it waits."""
    its_job = (jobs.c.kind == JobKind.NOTIFY) & (jobs.c.subject == destination_id)
    return connection.scalar(select(jobs.c.due_at).where(its_job, jobs.c.state == JobState.WAITING))


def worth_trying(connection: Connection, rest: timedelta) -> Sequence[int]:
    """Return the destinations that have something due. What has failed is due again after the `rest`."""
    failed_at = _destination.failed_at
    rested = failed_at.is_(None) | (failed_at <= now() - rest)
    any_alert, any_trouble = (
        exists().where(bound, table.c.due_at <= now(), rested | (table.c.due_at > failed_at))
        for table, bound in _BOUND_FOR_IT.items()
    )
    return connection.scalars(select(_destination.id).where(any_alert | any_trouble)).all()


def add(connection: Connection, values: Mapping[str, Any]) -> Record:
    return connection.execute(insert(destinations).returning(destinations), values).one()


def change(connection: Connection, destination_id: int, values: Mapping[str, Any]) -> None:
    if values:
        connection.execute(update(destinations).where(_destination.id == destination_id).values(values))


def note_problem(connection: Connection, destination_id: int, problem: str | None) -> None:
    """Keep what went wrong in the last attempt. None says that nothing did."""
    since = func.coalesce(_destination.failing_since, literal(now(), Moment))
    values = {"problem": problem, "failed_at": now(), "failing_since": since}
    change(connection, destination_id, values if problem else dict.fromkeys(values))


def delete(connection: Connection, destination_id: int) -> None:
    connection.execute(destinations.delete().where(_destination.id == destination_id))
