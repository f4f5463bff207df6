"""The committee's heads without its source classifier. Each takes a column of probabilities for each head."""

import numpy as np


def hard_vote(heads: np.ndarray) -> np.ndarray:
    """Return the share of the heads that call each text misleading."""
    return (heads > 0.5).mean(axis=1)


def soft_vote(heads: np.ndarray) -> np.ndarray:
    """Return the mean of the heads' probabilities."""
    return heads.mean(axis=1)
