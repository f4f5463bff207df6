"""What a reader makes of an archive's records."""

from dataclasses import dataclass

from harvester.article import Article
from harvester.results import ServedResponse


@dataclass(frozen=True, slots=True)
class ArchiveRecord:
    """An article, or the problem that a record has, or with neither a record that is no article.

    `done` counts the file's records that need not be read again once this one is stored.
    """

    done: int
    place: str
    article: Article | None = None
    responses: tuple[ServedResponse, ...] = ()
    source_name: str | None = None
    problem: str | None = None
