"""Everything on an article's page."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from newswinnow import inputs
from newswinnow.accounts.users import Person
from newswinnow.articles.differences import Change, compare
from newswinnow.articles.store.articles import StoredArticle, load
from newswinnow.errors import InvalidInput, NotFound
from newswinnow.reviews.history import Action
from newswinnow.reviews.queues.queue import Reason, reasons_for
from newswinnow.reviews.standing_review import edit_since_review, rewrite_since_dismissal
from newswinnow.reviews.store import action_log, openings, queues, trigger_rows
from newswinnow.reviews.store.openings import Opening
from newswinnow.search.lookup import NameLookup
from newswinnow.storage.database import Connection, Database
from newswinnow.stories.origin import Appearance, Origin, origin_of, timeline
from newswinnow.stories.store import stories, texts
from newswinnow.stories.store.texts import Edition, Reprint
from newswinnow.stories.story import Spread, spread_of

MAX_REPRINTS = 200
_ARTICLE_NAME = re.compile(rf"(?:.*/articles/)?({inputs.ID_PATTERN})(?:[?#].*)?")
_PARAGRAPH = re.compile(r"[^\n]+(?:\n[^\n]+)*")


@dataclass(frozen=True, slots=True)
class Piece:
    """A run of text, with a `weight` where it is a passage behind the score."""

    text: str
    weight: float | None


@dataclass(frozen=True, slots=True)
class Story(Spread):
    """`reprints` are the other articles, oldest first. It waits in a queue while it has `reasons`."""

    id: int
    reprints: list[Reprint]
    review: Action | None
    assignee: Person | None
    sampled: bool
    dismissed: bool
    reasons: list[Reason]
    origin: Origin
    timeline: list[Appearance]
    openings: list[Opening]


@dataclass(frozen=True, slots=True)
class Diff:
    old: int
    new: int
    title: list[Change]
    paragraphs: list[list[Change]]


@dataclass(frozen=True, slots=True)
class Dossier:
    """`story` is None until a worker has grouped the article.

    `since_review` has the edits since its review, and `since_dismissal` a rewrite since it was dismissed.
    `last_action` is the id of the desk's newest action, which a write can give as what it saw.
    """

    article: StoredArticle
    paragraphs: list[list[Piece]]
    versions: list[Edition]
    story: Story | None
    history: list[Action]
    since_review: Diff | None
    since_dismissal: Diff | None
    last_action: int


def get(database: Database, article_id: int) -> Dossier:
    with database.read() as connection:
        last_action = action_log.last_id(connection)
        found = load(connection, [article_id]) if inputs.is_id(article_id) else []
        if not found:
            raise NotFound(f"There is no article {article_id}.")
        [article] = found
        history = action_log.touching(connection, [article.story_id]) if article.story_id else []
        own_history = [action for action in history if action.story_id == article.story_id]
        edits = (
            find(connection, article_id, article.version, own_history)
            for find in (edit_since_review, rewrite_since_dismissal)
        )
        since_review, since_dismissal = (
            _diff(connection, article_id, edit.version, article.version) if edit else None for edit in edits
        )
        return Dossier(
            article,
            pieces(article.body, article.passages),
            texts.versions_of(connection, article_id),
            _story(connection, article_id, article.story_id, history) if article.story_id else None,
            history,
            since_review,
            since_dismissal,
            last_action,
        )


def diff(database: Database, article_id: int, version: int) -> Diff:
    """Return what changed from the version before."""
    with database.read() as connection:
        if not (inputs.is_id(article_id) and 1 < version <= len(texts.versions_of(connection, article_id))):
            raise NotFound(f"Article {article_id} has no edit that made version {version}.")
        return _diff(connection, article_id, version - 1, version)


def earlier_headlines(database: Database, article: StoredArticle) -> list[str]:
    """Return the headlines that were edited away, the oldest first."""
    if article.version == 1:
        return []
    with database.read() as connection:
        titles = (each.title for each in texts.versions_of(connection, article.id))
    return [title for title in dict.fromkeys(titles) if title and title != article.title]


def article_named(database: Database, text: str) -> int:
    """Return the id of the article that a person means by its number, its page here, or its own address."""
    text = inputs.one_line(text)
    if stored := NameLookup(database)("url", text) if not text.isdigit() else ():
        return stored[0]
    if not (match := _ARTICLE_NAME.fullmatch(text)):
        raise InvalidInput(
            "Give the other article's number, or the address of its page here or at its outlet."
        )
    with database.read() as connection:
        if not stories.story_ids_of(connection, [int(match[1])]):
            raise InvalidInput(f"There is no article {match[1]}.")
    return int(match[1])


def pieces(body: str, passages: Sequence[Mapping[str, Any]]) -> list[list[Piece]]:
    """Return the body's paragraphs, each cut where a passage starts or ends."""
    edges = {passage[edge] for passage in passages for edge in ("start", "end")}

    def piece(start: int, end: int) -> Piece:
        weights = (each["weight"] for each in passages if each["start"] <= start < each["end"])
        return Piece(body[start:end], max(weights, default=None))

    spans = (paragraph.span() for paragraph in _PARAGRAPH.finditer(body))
    cuts = ([start, *sorted(edge for edge in edges if start < edge < end), end] for start, end in spans)
    return [[piece(*pair) for pair in pairwise(each)] for each in cuts]


def _diff(connection: Connection, article_id: int, old: int, new: int) -> Diff:
    titles, bodies = zip(
        *(texts.title_and_body(connection, article_id, each) for each in (old, new)), strict=True
    )
    return Diff(old, new, [change for line in compare(*titles) for change in line], compare(*bodies))


def _story(connection: Connection, article_id: int, story_id: int, history: Sequence[Action]) -> Story | None:
    copies, state = (
        stories.copies_of(connection, story_id),
        stories.desk_states(connection, [story_id]).get(story_id),
    )
    if not (copies and state):  # joined or deleted since the article was read
        return None
    return Story(
        **asdict(spread_of(copies)),
        id=story_id,
        reprints=texts.reprints(connection, story_id, article_id, MAX_REPRINTS),
        review=next((action for action in history if action.id == state.review_id), None),
        assignee=queues.assignees(connection, [story_id]).get(story_id),
        sampled=bool(stories.sampled_among(connection, [story_id])),
        dismissed=state.dismissed,
        reasons=reasons_for(trigger_rows.by_story(connection, [story_id])[story_id], copies),
        origin=origin_of(copies),
        timeline=timeline(copies),
        openings=[each for each in openings.current(connection) if each.story_id == story_id],
    )
