"""What the desk's own reviews say of the model: how right its flags are, and how much it misses."""

from collections import Counter
from dataclasses import dataclass

from newswinnow.labels import Label
from newswinnow.moments import last_days, start_of
from newswinnow.reports.proportions import Share, share
from newswinnow.reports.store import reviewing
from newswinnow.storage.database import Database


@dataclass(frozen=True, slots=True)
class Estimate:
    value: int
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Quality:
    """Figures count stories, and are None until there is a review of their sort.

    `precision` is the misleading share of those flagged and reviewed, and `miss_rate` that of the random
    sample. `missed` is how many of the `unflagged` are misleading. `unsure` counts in neither share.
    """

    precision: Share | None
    miss_rate: Share | None
    unflagged: int
    missed: Estimate | None
    reviews: dict[str, int]


def measure(database: Database, days: int = 30) -> Quality:
    """Return the quality over the stories that were first seen in the last `days` days."""
    since = start_of(last_days(days).start)
    with database.read() as connection:
        unread = reviewing.count_passed_over(connection, since)
        groups = reviewing.review_groups(connection, since)
    flagged, sampled, sought_out, labels = (Counter[str]() for _ in range(4))
    for each in groups:
        labels[each.label] += each.stories
        if each.flagged or each.scored:
            (flagged if each.flagged else sampled if each.sampled else sought_out)[each.label] += each.stories
    miss_rate, missed = _misleading(sampled), None
    if miss_rate:
        # Stories that someone sought out are no sample: each counts for itself alone.
        known = sampled[Label.MISLEADING] + sought_out[Label.MISLEADING]
        missed = Estimate(
            *(known + round(unread * rate) for rate in (miss_rate.value, miss_rate.low, miss_rate.high))
        )
    unflagged = unread + sampled.total() + sought_out.total()
    return Quality(
        _misleading(flagged), miss_rate, unflagged, missed, {each.value: labels[each] for each in Label}
    )


def _misleading(labels: Counter[str]) -> Share | None:
    return share(labels[Label.MISLEADING], labels.total() - labels[Label.UNSURE])
