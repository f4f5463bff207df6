"""What `ingest` is given."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from harvester.article import Article
from harvester.results import ServedResponse
from newswinnow.jobs.job import Priority


class Route(Enum):
    """How a document reached us."""

    FETCHED = auto()  # from its site, just now
    IMPORTED = auto()  # from an archive
    REEXTRACTED = auto()  # from our own snapshot


@dataclass(frozen=True, slots=True)
class Document:
    """An extracted article, with how it reached us."""

    article: Article
    source_id: int
    requested_url: str
    served_url: str  # after redirects
    known_id: int | None = None  # the article that the requested address gave before
    priority: Priority = Priority.NEW
    responses: tuple[ServedResponse, ...] = ()
    route: Route = Route.FETCHED

    @property
    def served_at(self) -> datetime | None:
        return self.responses[0].served_at if self.responses else None
