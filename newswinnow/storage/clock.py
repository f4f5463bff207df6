"""Surviving a wrong clock: due times follow it back, and nothing is deleted on the word of a jump."""

import logging
from datetime import datetime, timedelta

from sqlalchemy import Connection, Double, case, select, type_coerce, update

from newswinnow.moments import format_duration, now
from newswinnow.storage.database import Database
from newswinnow.storage.tables import clock, metadata

logger = logging.getLogger(__name__)

READ_EVERY = timedelta(seconds=1)
_TRUST_PER_READING = 60 * READ_EVERY  # so a jump of a day is believed once it has held for 24 minutes
_LONGEST_STOP = timedelta(days=7)  # a shorter gap before a start is taken for time that has really passed
_JITTER = timedelta(seconds=10)

# The times that something waits for. Those that record the past are evidence, and are never rewritten.
_TIMERS = [
    *(table.c.due_at for table in metadata.sorted_tables if "due_at" in table.c),
    *(
        metadata.tables[table].c[column]
        for table, column in (
            ("articles", "recheck_at"),
            ("destinations", "failed_at"),
            ("destinations", "warned_at"),
            ("hosts", "free_at"),
            ("jobs", "sent_at"),
            ("links", "reread_at"),
            ("links", "retry_at"),
            ("searches", "alerts_since"),
            ("sessions", "expires_at"),
            ("sign_in_attempts", "at"),
            ("sources", "next_poll_at"),
            ("workers", "seen_at"),
        )
    ),
]


def trusted_now(connection: Connection) -> datetime:
    """Return the time by which things may be deleted for their age. It lags behind a clock that jumped."""
    return min(now(), connection.execute(select(clock.c.trusted)).scalar_one())


class ClockWatch:
    """Compares the clock with its last reading. Call it at a start, and then once in `READ_EVERY`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._last: datetime | None = None  # its own, since another machine's clock may differ

    def __call__(self) -> None:
        with self._database.write() as connection:
            stored = connection.execute(select(clock).with_for_update()).one()
            moment = now()
            passed = moment - (self._last or stored.read_at)
            if passed < -_JITTER:
                logger.warning("The clock went back by %s, and due times follow.", format_duration(-passed))
                _rewind_timers(connection, moment, -passed)
            was_stopped = self._last is None and timedelta() < passed <= _LONGEST_STOP
            believed = stored.trusted + _TRUST_PER_READING + (passed if was_stopped else timedelta())
            trusted = max(stored.trusted, min(believed, moment))
            connection.execute(update(clock).values(read_at=moment, trusted=trusted))
        self._last = moment


def _rewind_timers(connection: Connection, moment: datetime, step: timedelta) -> None:
    """Bring every timer forward by the step. One that was set before the clock ran ahead comes due early."""
    present = moment.timestamp()
    for column in _TIMERS:
        due = type_coerce(column, Double)
        rewound = due - step.total_seconds()
        healed = case((rewound > present, rewound), else_=present)
        connection.execute(update(column.table).where(due > present).values({column: healed}))
