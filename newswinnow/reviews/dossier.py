"""Everything on an article's page."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

from sqlalchemy import Connection, select

from newswinnow import inputs
from newswinnow.articles.differences import Change, compare
from newswinnow.articles.store.articles import StoredArticle, is_current, load
from newswinnow.errors import NotFound
from newswinnow.reviews import actions as reviews
from newswinnow.reviews.actions import Action, Person
from newswinnow.storage.database import Database
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import actions, articles, sources, stories, users, verdicts, versions
from newswinnow.stories.summaries import Spread, spreads

MAX_REPRINTS = 200
_PARAGRAPH = re.compile(r"[^\n]+(?:\n[^\n]+)*")


@dataclass(frozen=True, slots=True)
class Piece:
    """A run of text, with a `weight` where it is a passage behind the score."""

    text: str
    weight: float | None


@dataclass(frozen=True, slots=True)
class Edition:
    version: int
    seen: datetime
    title: str | None


@dataclass(frozen=True, slots=True)
class Reprint:
    id: int
    source_id: int
    source: str
    title: str | None
    url: str
    seen: datetime
    published: str | None
    score: float | None
    flagged: bool


@dataclass(frozen=True, slots=True)
class Story(Spread):
    """`reprints` are the other articles, oldest first."""

    id: int
    reprints: list[Reprint]
    review: Action | None
    assignee: Person | None
    sampled: bool


@dataclass(frozen=True, slots=True)
class Dossier:
    """`story` is None until a worker has grouped the article."""

    article: StoredArticle
    paragraphs: list[list[Piece]]
    versions: list[Edition]
    story: Story | None
    history: list[Action]


@dataclass(frozen=True, slots=True)
class Diff:
    old: int
    new: int
    title: list[Change]
    paragraphs: list[list[Change]]


_REPRINTS: Selection = (
    select(
        *articles.c["id", "source_id"],
        sources.c.name,
        versions.c.title,
        *articles.c["url", "seen", "published"],
        verdicts.c.score,
        verdicts.c.flagged.is_(True),
    )
    .select_from(
        articles.join(sources).join(versions, is_current(versions)).outerjoin(verdicts, is_current(verdicts))
    )
    .order_by(articles.c.id)
    .limit(MAX_REPRINTS)
)


def get(database: Database, article_id: int) -> Dossier:
    with database.read() as connection:
        found = load(connection, [article_id]) if inputs.is_id(article_id) else []
        if not found:
            raise NotFound(f"There is no article {article_id}.")
        [article] = found
        editions = select(*versions.c["version", "seen", "title"]).where(versions.c.article_id == article_id)
        history = reviews.find(connection, actions.c.story_id == article.story_id)
        return Dossier(
            article,
            pieces(article.body, article.passages),
            [Edition(*row) for row in connection.execute(editions.order_by(versions.c.version))],
            _story(connection, article_id, article.story_id, history) if article.story_id else None,
            history,
        )


def diff(database: Database, article_id: int, version: int) -> Diff:
    """What changed from the version before."""
    texts = select(*versions.c["title", "body"]).where(
        versions.c.article_id == article_id, versions.c.version.in_([version - 1, version])
    )
    with database.read() as connection:
        valid = inputs.is_id(article_id) and 1 < version < 2**31
        found = connection.execute(texts.order_by(versions.c.version)).all() if valid else []
    if len(found) < 2:
        raise NotFound(f"Article {article_id} has no edit that made version {version}.")
    old, new = found
    title = [change for line in compare(old.title or "", new.title or "") for change in line]
    return Diff(version - 1, version, title, compare(old.body, new.body))


def pieces(body: str, passages: Sequence[Mapping[str, Any]]) -> list[list[Piece]]:
    """The body's paragraphs, each cut where a passage starts or ends."""
    edges = {passage[edge] for passage in passages for edge in ("start", "end")}

    def piece(start: int, end: int) -> Piece:
        weights = (each["weight"] for each in passages if each["start"] <= start < each["end"])
        return Piece(body[start:end], max(weights, default=None))

    spans = (paragraph.span() for paragraph in _PARAGRAPH.finditer(body))
    cuts = ([start, *sorted(edge for edge in edges if start < edge < end), end] for start, end in spans)
    return [[piece(*pair) for pair in pairwise(each)] for each in cuts]


def _story(connection: Connection, article_id: int, story_id: int, history: Sequence[Action]) -> Story | None:
    query = select(stories, users.c.name).outerjoin_from(stories, users).where(stories.c.id == story_id)
    story, spread = connection.execute(query).first(), spreads(connection, [story_id])
    if not (story and spread):  # deleted since the article was read
        return None
    others = _REPRINTS.where(articles.c.story_id == story_id, articles.c.id != article_id)
    return Story(
        **asdict(spread[story_id]),
        id=story_id,
        reprints=[Reprint(*row) for row in connection.execute(others)],
        review=next((action for action in history if action.id == story.review_id), None),
        assignee=story.assignee_id and Person(story.assignee_id, story.name),
        sampled=story.sampled and not story.flagged,
    )
