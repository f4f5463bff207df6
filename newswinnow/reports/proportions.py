"""A proportion with its uncertainty."""

from dataclasses import dataclass

from newswinnow import deadline


@dataclass(frozen=True, slots=True)
class Share:
    """`low` and `high` bound the 95% Wilson interval."""

    hits: int
    total: int
    value: float
    low: float
    high: float


def share(hits: int, total: int) -> Share | None:
    """Return the share of the hits, or None of a total of nothing."""
    if not total:
        return None
    with deadline.paused():  # the import takes most of a second, and half a minute on an overloaded machine
        from scipy.stats import binomtest

    # The interval does not depend on `p`. With this one, SciPy has no p-value to work out.
    low, high = binomtest(hits, total, p=hits / total).proportion_ci(method="wilson")
    return Share(hits, total, hits / total, float(low), float(high))
