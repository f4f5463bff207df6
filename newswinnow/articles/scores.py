"""A score as people read it."""


def format_score(score: float) -> str:
    """Return two decimals, or up to four near 1, where the top of the queue would otherwise look alike."""
    decimals = 2 if score < 0.99 else 3 if score < 0.999 else 4
    return f"{min(score, 0.9999):.{decimals}f}"
