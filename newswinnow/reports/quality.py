"""What the desk's own reviews say of the model: how right its flags are, and how much it misses."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func, select, text

from newswinnow.labels import Label
from newswinnow.reports import daily_counts
from newswinnow.reports.proportions import Share, share
from newswinnow.storage.database import Database
from newswinnow.storage.tables import actions, stories
from newswinnow.storage.tables.story_tables import PASSED_OVER


@dataclass(frozen=True, slots=True)
class Estimate:
    value: int
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Quality:
    """Of stories. A figure is None until there is a review of its sort; `unsure` counts in neither.

    `precision` is the misleading share of those flagged and reviewed, and `miss_rate` that of the random
    sample. `missed` is how many of the `unflagged` are misleading.
    """

    precision: Share | None
    miss_rate: Share | None
    unflagged: int
    missed: Estimate | None
    reviews: dict[str, int]


def measure(database: Database, days: int = 30) -> Quality:
    """Over the stories first seen in the last `days` days."""
    recent = stories.c.first_seen >= daily_counts.start_of(daily_counts.last(days).start)
    sorts = (actions.c.label, actions.c.flagged, stories.c.sampled, stories.c.scored)
    reviewed = select(*sorts, func.count().label("stories")).join_from(
        stories, actions, stories.c.review_id == actions.c.id
    )
    flagged, sampled, sought_out, labels = (Counter[str]() for _ in range(4))
    with database.read() as connection:
        unread = connection.execute(select(func.count()).where(text(PASSED_OVER), recent)).scalar_one()
        for row in connection.execute(
            reviewed.where(stories.c.review_id.is_not(None), recent).group_by(*sorts)
        ):
            labels[row.label] += row.stories
            if row.flagged or row.scored:
                (flagged if row.flagged else sampled if row.sampled else sought_out)[row.label] += row.stories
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
