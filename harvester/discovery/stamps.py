"""The times that feeds, sitemaps and HTTP headers give."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def read_stamp(text: str) -> datetime | None:
    """An ISO 8601, RFC 822 or `2020/1/31 14:00:00` time, in UTC. One without a zone is taken to be in UTC."""
    for parse in (datetime.fromisoformat, parsedate_to_datetime, _with_slashes):
        try:
            stamp = parse(text.strip())
            return stamp.astimezone(UTC) if stamp.tzinfo else stamp.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            continue
    return None


def _with_slashes(text: str) -> datetime:
    return datetime.strptime(text, "%Y/%m/%d %H:%M:%S").replace(tzinfo=UTC)
