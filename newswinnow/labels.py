"""What a reviewer can say of a story."""

from enum import StrEnum


class Label(StrEnum):
    MISLEADING = "misleading"
    CREDIBLE = "credible"
    SATIRE = "satire"
    UNSURE = "unsure"
