"""The times that feeds, sitemaps and HTTP headers give."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def read_stamp(text: str) -> datetime | None:
    """An ISO 8601 or RFC 822 time, in UTC. One without a zone is taken to be in UTC."""
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            stamp = parse(text.strip())
            return stamp.astimezone(UTC) if stamp.tzinfo else stamp.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            continue
    return None
