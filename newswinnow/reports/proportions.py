"""A proportion with its uncertainty."""

from dataclasses import dataclass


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
    from scipy.stats import binomtest  # which takes most of a second to import

    # The interval does not depend on `p`. With this one, SciPy has no p-value to work out.
    low, high = binomtest(hits, total, p=hits / total).proportion_ci(method="wilson")
    return Share(hits, total, hits / total, float(low), float(high))
