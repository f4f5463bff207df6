"""The pages of a queue: one row for each story, with the reasons why it is there."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import islice

from newswinnow import inputs
from newswinnow.accounts.users import Person
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.installation import Installation
from newswinnow.labels import SourceRole
from newswinnow.reviews.queues.scope import SET_ASIDE, QueueScope, QueueState
from newswinnow.reviews.queues.search_window import newest, window_of
from newswinnow.reviews.queues.walk import QueueCursor, QueueStep, walk
from newswinnow.reviews.store import action_log, openings, queues, trigger_rows
from newswinnow.reviews.triggers import Trigger, TriggerKind, reasons_among
from newswinnow.storage.database import Connection, Database
from newswinnow.stories.origin import Origin, origin_of
from newswinnow.stories.store import stories
from newswinnow.stories.story import Copy, Spread, spread_of

COUNTED_HITS = 1000  # for the count beside a beat's name


@dataclass(frozen=True, slots=True)
class Reason:
    """`kind` is that of a trigger, or `spread`, `sample` or `search`."""

    kind: str
    words: str


@dataclass(frozen=True, slots=True)
class QueueRow(Spread):
    """`article` is the one to read: that with the highest score. `opened_by` have the story open.

    `cursor` leads to the rows after this one.
    """

    article: StoredArticle
    story_id: int
    reasons: list[Reason]
    origin: Origin
    review: str | None
    reviewed_by: Person | None
    reviewed_at: datetime | None
    assignee: Person | None
    opened_by: list[Person]
    sampled: bool
    cursor: str


@dataclass(frozen=True, slots=True)
class QueueCount:
    """A search with very many hits is counted only in part. The random sample is never counted."""

    total: int
    total_is_exact: bool


@dataclass(frozen=True, slots=True)
class QueuePage(QueueCount):
    """`last_action` is the id of the desk's newest action, which a write can give as what it saw."""

    rows: list[QueueRow]
    cursor: str | None
    last_action: int


def page(
    installation: Installation, scope: QueueScope | None = None, limit: int = 25, cursor: str | None = None
) -> QueuePage:
    """Return a page of a queue, by default the main one."""
    scope, at = scope or QueueScope(), QueueCursor.read(cursor)
    window = window_of(installation, scope, at.after, at.until)
    with installation.database.read() as connection:
        last_action = action_log.last_id(connection)
        total = queues.count(connection, scope, window.story_ids)
        steps = list(islice(walk(connection, scope, window, at), inputs.page_size(limit) + 1))
        rows = _rows(connection, steps[:limit], scope)
    _record_as_drawn(
        installation.database, [step.entry.place.story_id for step in steps[:limit] if step.is_random]
    )
    following = steps[limit - 1].cursor if steps[limit:] else window.end and QueueCursor(after=window.end)
    return QueuePage(total, not (at.after or window.end), rows, following and str(following), last_action)


def count(installation: Installation, q: str) -> QueueCount:
    """Return how many stories wait in the queue of a search."""
    scope = QueueScope(q=q)
    window = newest(installation, scope, COUNTED_HITS) if q else window_of(installation, scope)
    with installation.database.read() as connection:
        return QueueCount(queues.count(connection, scope, window.story_ids), not window.end)


def count_by_role(database: Database) -> dict[str, int]:
    """Return how many stories wait in each role's queue. The main queue is that of `ordinary`."""
    with database.read() as connection:
        return queues.count_by_role(connection)


def assigned_to(database: Database, user_id: int) -> int:
    """Return how many stories wait for a user."""
    with database.read() as connection:
        return queues.count_assigned(connection, user_id)


def leads(installation: Installation, scope: QueueScope, limit: int, seen_by: datetime | None) -> list[int]:
    """Return an article of each of a queue's first stories, without those that came after `seen_by`."""
    window = window_of(installation, scope)
    with installation.database.read() as connection:
        entries = queues.entries(connection, scope, window.story_ids, seen_by=seen_by)
        return [entry.article_id for entry in islice(entries, limit)]


def reasons_for(triggers: Collection[Trigger], copies: Sequence[Copy]) -> list[Reason]:
    """Return in words why a story waits, the weightiest reason first."""
    reasons = [Reason(trigger.kind, trigger.words) for trigger in reasons_among(triggers)]
    roles = {copy.role for copy in copies}
    aside = next((role for role in SET_ASIDE if role in roles), None)
    is_said = any(reason.kind == TriggerKind.CROSSING for reason in reasons)
    if reasons and aside and SourceRole.ORDINARY in roles and not is_said:
        reasons.append(Reason("spread", f"Carried by both {aside} and ordinary sources"))
    return reasons


def _record_as_drawn(database: Database, story_ids: Collection[int]) -> None:
    if story_ids:
        with database.write() as connection:
            stories.lock_stories(connection)
            stories.mark_sampled(connection, story_ids)


def _rows(connection: Connection, steps: Sequence[QueueStep], scope: QueueScope) -> list[QueueRow]:
    entries = [step.entry for step in steps]
    ids = [entry.place.story_id for entry in entries]
    lead_articles = {
        each.id: each for each in articles.load(connection, [each.article_id for each in entries])
    }
    copies, triggers = stories.copies_by_story(connection, ids), trigger_rows.by_story(connection, ids)
    states = stories.desk_states(connection, ids)
    review_ids = [state.review_id for state in states.values() if state.review_id]
    reviews = {action.story_id: action for action in action_log.load(connection, review_ids)}
    assignees, open_now = queues.assignees(connection, ids), openings.current(connection)
    otherwise = Reason("search", "Matches the search") if scope.q else Reason("sample", "Random sample")
    return [
        QueueRow(
            **asdict(spread_of(own)),
            article=lead,
            story_id=story_id,
            reasons=reasons_for(triggers[story_id], own) or [otherwise] * (scope.state == QueueState.OPEN),
            origin=origin_of(own),
            review=lead.review,
            reviewed_by=reviews[story_id].user if story_id in reviews else None,
            reviewed_at=reviews[story_id].at if story_id in reviews else None,
            assignee=assignees.get(story_id),
            opened_by=[opening.user for opening in open_now if opening.story_id == story_id],
            sampled=is_random,
            cursor=str(cursor),
        )
        for ((_, story_id), _, article_id), cursor, is_random in steps
        if (lead := lead_articles.get(article_id)) and (own := copies.get(story_id))
    ]
