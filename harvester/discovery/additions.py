"""Which undated entries of a sitemap are new, judged by what it held when it was last read."""

from dataclasses import replace
from datetime import timedelta
from zlib import crc32

from harvester.discovery.feeds import Feed, FeedEntry, ends_first
from harvester.limits import MAX_ADDITIONS, WATCHED_ENTRIES

_BUILD_TIME = timedelta(minutes=10)


def without_build_dates(sitemap: Feed) -> Feed:
    """Many sitemaps stamp every entry with the moment at which they were built."""
    dates = [entry.date for entry in sitemap.entries if entry.date]
    if len(dates) <= MAX_ADDITIONS or max(dates) - min(dates) > _BUILD_TIME:
        return sitemap
    return replace(sitemap, entries=[FeedEntry(entry.url, None) for entry in sitemap.entries])


def additions(undated: list[FeedEntry], marks: str) -> tuple[list[FeedEntry], str]:
    """The entries that the last reading's `marks` lack, and the marks of this reading.

    Twice as many are marked as are watched, so that an old entry that moves towards an end is not new.
    """
    marked = ends_first(undated)[: 2 * WATCHED_ENTRIES]
    known = set(marks.split())
    added = [entry for entry in marked[:WATCHED_ENTRIES] if _mark(entry) not in known]
    is_rebuilt = len(added) > MAX_ADDITIONS
    return [] if is_rebuilt else added, " ".join(map(_mark, marked))


def _mark(entry: FeedEntry) -> str:
    return f"{crc32(entry.url.encode()):x}"
