"""Which undated entries of a sitemap are new, judged by what it held when it was last read."""

from datetime import timedelta
from typing import NamedTuple
from zlib import crc32

from harvester.discovery.feeds import FeedEntry, ends_first
from harvester.discovery.memory import Known
from harvester.limits import MAX_ADDITIONS, WATCHED_ENTRIES

_BUILD_TIME = timedelta(minutes=10)


class SiftedSitemap(NamedTuple):
    dated: list[FeedEntry]
    undated: list[FeedEntry]
    added: list[FeedEntry]  # the undated ones that are news
    is_explained: bool  # whether `added` accounts for all that the sitemap has gained
    marks: str  # checksums, for the next reading


def sift(entries: list[FeedEntry], before: Known) -> SiftedSitemap:
    """Return a sitemap's entries by what is known of their age.

    Twice as many are marked as are watched, so that an old entry that moves towards an end is not new.
    """
    entries = _without_build_dates(entries)
    undated = [entry for entry in entries if not entry.date]
    marked = ends_first(undated)[: 2 * WATCHED_ENTRIES]
    watched = marked if before.undated == len(known := before.marks.split()) else marked[:WATCHED_ENTRIES]
    known_marks = set(known)
    added = [entry for entry in watched if _mark(entry) not in known_marks]
    is_rebuilt = len(added) > MAX_ADDITIONS
    return SiftedSitemap(
        [entry for entry in entries if entry.date],
        undated,
        [] if is_rebuilt else added,
        not is_rebuilt and len(undated) <= before.undated + len(added),
        " ".join(map(_mark, marked)),
    )


def _without_build_dates(entries: list[FeedEntry]) -> list[FeedEntry]:
    """Many sitemaps stamp every entry with the moment at which they were built."""
    dates = [entry.date for entry in entries if entry.date]
    if len(dates) <= MAX_ADDITIONS or max(dates) - min(dates) > _BUILD_TIME:
        return entries
    return [FeedEntry(entry.url) for entry in entries]


def _mark(entry: FeedEntry) -> str:
    return f"{crc32(entry.url.encode()):x}"
