"""How much an article's own date says about when it was published."""

from datetime import datetime, timedelta
from typing import NamedTuple

from newswinnow.moments import in_utc

LEEWAY = timedelta(hours=1)  # for cached feeds and for clocks that are a little off
_DAY_LENGTH = len("2026-03-31")
_WIDEST_ZONE = timedelta(hours=14)


class Dating(NamedTuple):
    """The date puts the publication from `earliest` to `latest`. `likely` is the one to sort by."""

    earliest: datetime
    likely: datetime
    latest: datetime
    has_time: bool


def dating_of(published: str | None) -> Dating | None:
    """Return what an ISO 8601 date says, or None unless it names a day."""
    if not published or len(published) < _DAY_LENGTH:
        return None
    start, has_time = in_utc(published), len(published) > _DAY_LENGTH
    end = start if has_time else start + timedelta(days=1)
    doubt = timedelta() if datetime.fromisoformat(published).tzinfo else _WIDEST_ZONE
    return Dating(start - doubt, end, end + doubt, has_time)
