"""When an article was published and last changed, and where the page says so."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from selectolax.lexbor import LexborHTMLParser

from harvester.extraction.dates import places
from harvester.extraction.dates.timestamps import read_timestamp
from harvester.extraction.metadata.credits import Credits
from harvester.extraction.metadata.declared import Declared

DATELINE = re.compile(r"(?i)(?:(?:published|posted)(?: on)?:? )?(?:\w+\.? )?\d\d?\W.{0,12}\d{4}$")
_EARLIEST = date(1971, 1, 1)  # unset clocks and empty fields give 1970 or the year 1
_CLOCK_SKEW = timedelta(minutes=5)
_EARLIEST_ZONE = timedelta(hours=14)
_RENEWED_AFTER = timedelta(days=7)
_WRITTEN_BY_PEOPLE = ("text", "update line")


@dataclass(frozen=True, slots=True)
class Dated:
    """An ISO 8601 date and the place that gave it."""

    value: str | None = None
    place: str | None = None


def find_dates(
    tree: LexborHTMLParser,
    declared: Declared,
    credits: Credits,
    url: str,
    hydrated: Iterable[str],
    languages: tuple[str | None, ...],
    fetched: datetime | None,
) -> tuple[Dated, Dated]:
    """Return the date of publication, and that of the last change. `hydrated` has the data's dates."""

    def first(candidates: places.Candidates) -> Dated:
        return first_believable(candidates, languages, fetched)

    published = first(places.published(tree, declared, credits, url, hydrated))
    if (published.place or "").removeprefix("meta ") in places.VAGUE_META:
        # Such a tag may tell of the draft or of the last change. It only adds the time to the day shown.
        shown = first(places.shown(credits.above, updates=False))
        if shown.value and _day(shown) != _day(published):
            published = shown
    # Saving an old article again often renews its metadata, while the date under its headline stays.
    dateline = first(places.shown(credits.under_headline(DATELINE.match), updates=False))
    if published.value and dateline.value and _day(published) - _day(dateline) > _RENEWED_AFTER:
        published = dateline
    return published, first(places.modified(declared, credits))


def first_believable(
    candidates: places.Candidates, languages: tuple[str | None, ...], fetched: datetime | None
) -> Dated:
    """Return the first of the candidates that is a date, and no later than the fetch."""
    now = (fetched or datetime.now(UTC)).astimezone(UTC)
    for text, place in candidates:
        moment = text and read_timestamp(text, *languages, by_machine=place not in _WRITTEN_BY_PEOPLE)
        if moment and _is_believable(moment, now):
            return Dated(moment.isoformat(), place)
    return Dated()


def _day(dated: Dated) -> date:
    return datetime.fromisoformat(dated.value or "").date()


def _is_believable(moment: date | datetime, now: datetime) -> bool:
    day = moment.date() if isinstance(moment, datetime) else moment
    if isinstance(moment, datetime) and moment.tzinfo:
        return day >= _EARLIEST and moment <= now + _CLOCK_SKEW
    return _EARLIEST <= day <= (now + _EARLIEST_ZONE).date()
