"""What an analyst does to stories. Each action is made on one article, and holds for its story."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from types import EllipsisType

from newswinnow import inputs
from newswinnow.accounts import users
from newswinnow.accounts.edits import Author
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import Conflict, InvalidInput, NotFound, StaleWrite
from newswinnow.labels import Label
from newswinnow.pipeline.events import Event, announce
from newswinnow.reviews import moves, upkeep
from newswinnow.reviews.batch import ActionBatch
from newswinnow.reviews.history import Action, ActionKind, latest, who_did_what
from newswinnow.reviews.store import action_log
from newswinnow.storage.database import Connection, Database
from newswinnow.stories.grouping import Grouping
from newswinnow.stories.store import stories, texts

MAX_NOTE = 2000
MAX_STORIES = 1000  # in one decision
LAST_ACTION = "last_action"  # in `Author.seen`: the id of the newest action that the author was shown
_CHANGES_TOLD = 3


@dataclass(frozen=True, slots=True)
class Decision:
    """What is done to a story at once. An `assignee_id` of None is nobody, and `...` changes nothing.

    An edit may have replaced the text that the reviewer read: that of `version`, or the one of `read_at`.
    """

    label: str | None = None
    dismiss: bool = False
    assignee_id: int | EllipsisType | None = ...
    note: str = ""
    version: int | None = None
    read_at: datetime | None = None


def decide(
    database: Database, article_ids: Collection[int], author: Author, decision: Decision
) -> list[Action]:
    """Apply a decision to the articles' stories, once each, and return its actions, oldest first."""
    steps = _steps(database, decision, author)
    if not 0 < len(article_ids) <= MAX_STORIES:
        raise InvalidInput(f"Choose from 1 to {MAX_STORIES:,} stories.")
    with acting(database, article_ids, author) as (batch, story_ids):
        if steps[0][0] is not ActionKind.NOTE:  # which overwrites nothing
            require_seen(batch.connection, story_ids.values(), author)
        subjects = {story_id: article_id for article_id, story_id in reversed(story_ids.items())}
        for article_id in reversed(subjects.values()):
            read = _version_read(batch.connection, article_id, decision)
            for kind, values in steps:
                batch.log(kind, article_id, **values, **read)
        return finish(batch, subjects, recheck=())


def separate(database: Database, article_id: int, author: Author) -> Action:
    """Make the article a story of its own. Each review and assignment goes with its article."""
    with acting(database, [article_id], author) as (batch, story_ids):
        connection, story_id = batch.connection, story_ids[article_id]
        require_seen(connection, [story_id], author)
        others = [copy.id for copy in stories.copies_of(connection, story_id) if copy.id != article_id]
        if not others:
            raise Conflict("This article is a story of its own already.")
        own = [each.id for each in action_log.of_story(connection, story_id) if each.article_id == article_id]
        move = moves.split(connection, story_id, [article_id], own)
        batch.log(ActionKind.SEPARATE, article_id, other_article_id=others[0], move=move)
        return finish(batch, [story_id, move.articles[0]])[0]


def join(database: Database, article_id: int, other_id: int, author: Author) -> Action:
    """Make two articles' stories one. Its author vouches that a review of either text holds for both."""
    with acting(database, [article_id, other_id], author) as (batch, story_ids):
        connection, pair = batch.connection, sorted(set(story_ids.values()))
        require_seen(connection, pair, author)
        if len(pair) == 1:
            raise Conflict("These articles are one story already.")
        labels = [
            _label_to_share(connection, each) for each in articles.load(connection, [article_id, other_id])
        ]
        if all(labels) and labels[0] != labels[1]:
            raise Conflict(
                f"One story is marked {labels[0]} and the other {labels[1]}: make the reviews agree first."
            )
        move, shared = moves.merge(connection, *pair), labels[0] or labels[1]
        batch.log(ActionKind.JOIN, article_id, other_article_id=other_id, move=move, label=shared)
        return finish(batch, pair[:1])[0]


def finish(
    batch: ActionBatch, story_ids: Collection[int], recheck: Collection[int] | None = None
) -> list[Action]:
    """Bring the stories up to the batch, and return its actions, oldest first."""
    copies = stories.copies_by_story(batch.connection, story_ids)
    article_ids = [copy.id for own in copies.values() for copy in own]
    upkeep.refresh(batch.connection, copies, batch, recheck)
    announce(batch.connection, Event.ARTICLE_JUDGED, article_ids)
    return action_log.of_batch(batch.connection, batch.ids[0])[::-1]


def recent(database: Database, limit: int = 50, before: int | None = None) -> list[Action]:
    """Return what the whole desk did, newest first. `before` is the id of an action."""
    with database.read() as connection:
        return action_log.recent(connection, inputs.page_size(limit), before, first_of_batches=False)


def recent_batches(database: Database, limit: int, before: int | None) -> list[tuple[Action, int]]:
    """Return the first action of each of the latest batches, with the number of its stories."""
    with database.read() as connection:
        firsts = action_log.recent(connection, limit, before, first_of_batches=True)
        sizes = action_log.stories_in_batches(connection, [action.id for action in firsts])
    return [(action, sizes.get(action.id, 1)) for action in firsts]


def _steps(
    database: Database, decision: Decision, author: Author
) -> list[tuple[ActionKind, dict[str, object]]]:
    """Return a decision's actions in order. An assignment to another is last, so the story waits for them."""
    steps: list[tuple[ActionKind, dict[str, object]]] = []
    if decision.label is not None and decision.dismiss:
        raise Conflict("A story is either reviewed or dismissed.")
    if decision.label is not None:
        steps.append((ActionKind.REVIEW, {"label": inputs.choice(Label, decision.label)}))
    if decision.dismiss:
        steps.append((ActionKind.DISMISS, {}))
    assignments: list[tuple[ActionKind, dict[str, object]]] = []
    if decision.assignee_id is not ...:
        if decision.assignee_id is not None:
            _require_reviewer(database, decision.assignee_id)
        assignments.append((ActionKind.ASSIGN, {"assignee_id": decision.assignee_id}))
    note = inputs.printable(decision.note).strip()
    if len(note) > MAX_NOTE:
        raise InvalidInput(f"A note takes at most {MAX_NOTE} characters.")
    if not (steps or assignments or note):
        raise Conflict("There is nothing to save: write a note, or choose a label or an assignee.")
    noted = steps or assignments or [(ActionKind.NOTE, {})]
    noted[0][1]["note"] = note
    if not steps:
        return noted
    return assignments + steps if decision.assignee_id == author.user_id else steps + assignments


@contextmanager
def acting(
    database: Database, article_ids: Collection[int], author: Author
) -> Iterator[tuple[ActionBatch, dict[int, int]]]:
    """Give a batch in a transaction that holds the lock on stories, and the story of each article."""
    assert author.user_id
    with database.write() as connection:
        stories.lock_stories(connection)
        known = stories.story_ids_of(connection, list(filter(inputs.is_id, article_ids)))
        if missing := [each for each in article_ids if each not in known]:
            raise NotFound(f"There is no article {missing[0]}.")
        if ungrouped := sorted(each for each in known if not known[each]):  # the worker is behind
            upkeep.take_in(connection, Grouping(articles.load(connection, ungrouped)), ungrouped)
            known = stories.story_ids_of(connection, known)
        yield ActionBatch(connection, author.user_id), {each: known[each] or each for each in article_ids}


def require_seen(connection: Connection, story_ids: Collection[int], author: Author) -> None:
    """Raise `StaleWrite` if anything has been done to the stories since their author was shown them."""
    seen = author.seen.get(LAST_ACTION)
    if seen is None:
        return
    if not isinstance(seen, int) or not (seen == 0 or inputs.is_id(seen)):
        raise InvalidInput(f"`{LAST_ACTION}` is the id of an action, or 0.")
    if newer := action_log.touching(connection, list(story_ids), after_id=seen):
        raise StaleWrite(_news(newer, name_stories=len(story_ids) > 1), {LAST_ACTION: newer[0].id})


def _news(newer: Sequence[Action], name_stories: bool) -> str:
    told = [
        f"“{action.title or 'Untitled'}”: " * name_stories + who_did_what(action)
        for action in reversed(newer[:_CHANGES_TOLD])
    ]
    more = len(newer) - len(told)
    return " ".join(told) + (
        f" There were {more:,} more changes." if more > 1 else " There was one more." * more
    )


def _label_to_share(connection: Connection, article: StoredArticle) -> str | None:
    """Return an article's label. Raise `Conflict` if a join would revive a review that an edit has ended."""
    review = latest(action_log.of_story(connection, article.story_id or 0), ActionKind.REVIEW)
    if review and not article.review:
        raise Conflict(
            f"“{article.title or 'Untitled'}” was edited since it was marked {review.label}: "
            "review it again first."
        )
    return article.review


def _version_read(connection: Connection, article_id: int, decision: Decision) -> dict[str, int]:
    """Return the `version` for the decision's actions on an article, unless it is the current one."""
    if decision.version is None:
        return (
            {"version": texts.version_at(connection, article_id, at) or 1} if (at := decision.read_at) else {}
        )
    if not 1 <= decision.version <= texts.versions_of(connection, article_id)[-1].version:
        raise Conflict(f"Article {article_id} has no version {decision.version}.")
    return {"version": decision.version}


def _require_reviewer(database: Database, user_id: int) -> None:
    if not inputs.is_id(user_id):
        raise NotFound(f"There is no user {user_id}.")
    if (assignee := users.get(database, user_id)) not in users.reviewers(database):
        raise Conflict(f"{assignee.name} cannot review, so nothing can be assigned to them.")
