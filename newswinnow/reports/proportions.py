"""A proportion with its uncertainty."""

import math
from dataclasses import dataclass

_Z = 1.96


@dataclass(frozen=True, slots=True)
class Share:
    """`low` and `high` bound the 95% Wilson interval."""

    hits: int
    total: int
    value: float
    low: float
    high: float


def share(hits: int, total: int) -> Share | None:
    if not total:
        return None
    value = hits / total
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(hits * (1 - value) + _Z**2 / 4) / (total + _Z**2)
    return Share(hits, total, value, centre - reach if hits else 0.0, centre + reach if hits < total else 1.0)
