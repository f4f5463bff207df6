"""The times that feeds, sitemaps and HTTP headers give."""

from contextlib import suppress
from datetime import UTC, datetime, time

from harvester.extraction import read_timestamp

_MAX_LENGTH = 100


def read_stamp(text: str, language: str | None = None) -> datetime | None:
    """Return the time in UTC. One without a zone is taken to be in UTC."""
    with suppress(ValueError, OverflowError):
        if stamp := _as_written(text.strip()[:_MAX_LENGTH], language):
            return stamp.astimezone(UTC) if stamp.tzinfo else stamp.replace(tzinfo=UTC)
    return None


def _as_written(text: str, language: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(text)  # the quick way, for the many entries of a sitemap
    except ValueError:
        stamp = read_timestamp(text, language) if text else None
        return stamp if stamp is None or isinstance(stamp, datetime) else datetime.combine(stamp, time())
