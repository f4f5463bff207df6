"""What the desk can say of a story and of a source. Queries use both."""

from enum import StrEnum


class Label(StrEnum):
    MISLEADING = "misleading"
    CREDIBLE = "credible"
    SATIRE = "satire"
    UNSURE = "unsure"


class SourceRole(StrEnum):
    """What the desk knows of an outlet. Only a fact-checker's ratings are believed."""

    ORDINARY = "ordinary"
    UNRELIABLE = "unreliable"
    SATIRE = "satire"
    FACT_CHECKER = "fact-checker"
