"""When an article that is kept as evidence is read again, to learn of edits and of its removal."""

from datetime import datetime, timedelta

AFTER = tuple(timedelta(hours=hours) for hours in (1, 3, 9, 24, 3 * 24, 7 * 24, 14 * 24, 30 * 24))


def next_recheck(kept_since: datetime, moment: datetime) -> datetime | None:
    """Return the first reading that lies after `moment`, or None once the last has passed."""
    return next((due for interval in AFTER if (due := kept_since + interval) > moment), None)
