"""Group texts into batches of few shapes, since a GPU's libraries plan each new shape afresh."""

from collections.abc import Iterator
from itertools import groupby


def plan_batches(lengths: list[int], most_tokens: int, step: int) -> Iterator[list[int]]:
    """Yield the numbers of texts whose lengths round up to the same multiple of `step`, a batch at a time."""
    padded = [_round_up(length, step) for length in lengths]
    for length, group in groupby(sorted(range(len(lengths)), key=padded.__getitem__), padded.__getitem__):
        indices, size = list(group), 2 ** (max(most_tokens // length, 1).bit_length() - 1)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


def padded_shape(lengths: list[int], step: int, longest: int) -> tuple[int, int]:
    """Return rows in a power of two and columns in a multiple of `step`. A step of 1 pads nothing."""
    rows = len(lengths) if step == 1 else 2 ** (len(lengths) - 1).bit_length()
    return rows, min(_round_up(max(lengths), step), longest)


def _round_up(length: int, step: int) -> int:
    return max(-(-length // step), 1) * step
