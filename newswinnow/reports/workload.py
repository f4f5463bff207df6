"""The desk's work: who reviews how much, how soon, and how old the backlog is."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from newswinnow.labels import Label
from newswinnow.moments import last_days, now, start_of
from newswinnow.reports.store import reviewing
from newswinnow.storage.database import Database

AGES = {"day": timedelta(days=1), "week": timedelta(days=7), "month": timedelta(days=30)}


@dataclass(frozen=True, slots=True)
class ReviewerCount:
    """The reviews that a person made in the period, and did not undo."""

    name: str
    reviews: int
    labels: dict[str, int]


@dataclass(frozen=True, slots=True)
class TimeToReview:
    """How long stories waited in a queue for their review: the median, and the 90th percentile."""

    stories: int
    median_seconds: int
    nine_in_ten_seconds: int


@dataclass(frozen=True, slots=True)
class ReviewBacklog:
    """The stories that wait in any queue. `older_than` counts those that have waited a day, week or month."""

    stories: int
    oldest: datetime | None
    older_than: dict[str, int]


@dataclass(frozen=True, slots=True)
class Workload:
    reviewers: list[ReviewerCount]
    time_to_review: TimeToReview | None
    backlog: ReviewBacklog


def measure(database: Database, days: int = 30) -> Workload:
    """Return the reviews of the last `days` days, and the backlog as it is now."""
    with database.read() as connection:
        reviews = reviewing.reviews_made(connection, start_of(last_days(days).start))
        waiting, oldest, *older = reviewing.backlog(connection, [now() - age for age in AGES.values()])
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for each in reviews:
        labels[each.reviewer][each.label] += 1
    people = [
        ReviewerCount(name, own.total(), {label.value: own[label] for label in Label})
        for name, own in sorted(labels.items(), key=lambda pair: (-pair[1].total(), pair[0]))
    ]
    waits = sorted(round(each.waited) for each in reviews if (each.waited or -1) >= 0)
    time = TimeToReview(len(waits), _percentile(waits, 50), _percentile(waits, 90)) if waits else None
    return Workload(people, time, ReviewBacklog(waiting, oldest, dict(zip(AGES, older, strict=True))))


def _percentile(ordered: list[int], percent: int) -> int:
    return ordered[(len(ordered) * percent - 1) // 100]
