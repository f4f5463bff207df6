"""What the table of sources is filtered and sorted by. This only reads."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from newswinnow.moments import DAY, now
from newswinnow.sources.state import state_of
from newswinnow.storage.tables import lists, source_days, sources


class SourceSummary(NamedTuple):
    id: int
    name: str
    url: str
    role: str
    health: str
    paused: bool
    list_id: int | None
    last_article_at: datetime | None
    list_name: str | None
    articles: int
    flagged: int

    @property
    def state(self) -> str:
        return state_of(self.health, self.paused)


def summaries(connection: Connection, days: int) -> list[SourceSummary]:
    """Return each source with its articles and flags of the last `days`, today among them."""
    counts = ("articles", "flagged")
    recent = (
        select(source_days.c.source_id, *(func.sum(source_days.c[name]).label(name) for name in counts))
        .where(source_days.c.day > int(now().timestamp()) // DAY - days)
        .group_by(source_days.c.source_id)
        .subquery()
    )
    query = (
        select(
            *sources.c["id", "name", "url", "role", "health", "paused", "list_id", "last_article_at"],
            lists.c.name,
            *(func.coalesce(recent.c[name], 0) for name in counts),
        )
        .select_from(sources.outerjoin(lists).outerjoin(recent, recent.c.source_id == sources.c.id))
        .where(~sources.c.removed)
    )
    return [SourceSummary(*row) for row in connection.execute(query)]
