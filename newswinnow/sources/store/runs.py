"""Each source's recent runs."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, insert, select

from newswinnow.storage.tables import runs

KEPT = 100

_OF_SOURCE = runs.c.source_id == bindparam("source")
_FIRST_TOO_OLD = select(runs.c.id).where(_OF_SOURCE).order_by(runs.c.id.desc()).offset(KEPT).limit(1)
_TRIM = delete(runs).where(_OF_SOURCE, runs.c.id <= _FIRST_TOO_OLD.scalar_subquery())


@dataclass(frozen=True, slots=True)
class Run:
    """`found` counts the links that were new; `outcomes`, how the addresses that were fetched ended."""

    source_id: int
    started_at: datetime
    finished_at: datetime
    found: int
    outcomes: dict[str, int]
    problem: str | None


def record(connection: Connection, run: Run) -> None:
    connection.execute(insert(runs), asdict(run))
    connection.execute(_TRIM, {"source": run.source_id})


def history(connection: Connection, source_id: int) -> list[Run]:
    """Newest first."""
    query = (
        select(*(runs.c[field.name] for field in fields(Run))).where(_OF_SOURCE).order_by(runs.c.id.desc())
    )
    return [Run(*row) for row in connection.execute(query, {"source": source_id})]
