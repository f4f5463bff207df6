"""One text for each reviewed story, as its reviewer read it."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select

from harvester.urls import host_of
from newswinnow.labels import Label
from newswinnow.storage.database import Database
from newswinnow.storage.tables import actions, articles, stories, versions

_BATCH = 200


@dataclass(frozen=True, slots=True)
class ReviewedText:
    story: int
    text: str
    label: str
    title: str | None
    url: str
    publisher: str
    reviewed: str


_REVIEWED = (
    select(*actions.c["id", "story_id", "label", "at"], *versions.c["body", "title"], articles.c.url)
    .join_from(stories, actions, stories.c.review_id == actions.c.id)
    .join(articles, articles.c.id == actions.c.article_id)
    .join(
        versions, (versions.c.article_id == actions.c.article_id) & (versions.c.version == actions.c.version)
    )
    .where(actions.c.label.in_([Label.MISLEADING, Label.CREDIBLE]))
    .order_by(stories.c.review_id)
    .limit(_BATCH)
)


def reviewed_texts(database: Database, scored_only: bool = False) -> Iterator[ReviewedText]:
    """Yield the stories marked misleading or credible, which are the classes that a committee learns."""
    query = _REVIEWED.where(stories.c.scored) if scored_only else _REVIEWED
    last = 0
    while True:
        with database.read() as connection:
            rows = connection.execute(query.where(stories.c.review_id > last)).all()
        if not rows:
            return
        for row in rows:
            reviewed = row.at.isoformat(timespec="seconds")
            yield ReviewedText(
                row.story_id, row.body, row.label, row.title, row.url, host_of(row.url), reviewed
            )
        last = rows[-1].id
