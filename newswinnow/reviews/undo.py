"""Taking actions back. An undo is an action too, so it can be taken back in turn."""

from collections.abc import Sequence

from newswinnow import inputs
from newswinnow.accounts.edits import Author
from newswinnow.errors import Conflict, NotFound
from newswinnow.reviews import actions, moves
from newswinnow.reviews.batch import ActionBatch
from newswinnow.reviews.history import Action, ActionKind, Move, latest, who_did_what
from newswinnow.reviews.store import action_log
from newswinnow.storage.database import Connection, Database
from newswinnow.stories.store import stories

# Whoever made one of these did so for the articles that the story then had.
_BINDING = (ActionKind.REVIEW, ActionKind.DISMISS, ActionKind.SEPARATE, ActionKind.JOIN)


def take_back(database: Database, action_id: int, author: Author, alone: bool = False) -> list[Action]:
    """Take back an action with the rest of its batch, or `alone`, and return the undos, oldest first."""
    assert author.user_id
    with database.write() as connection:
        stories.lock_stories(connection)
        found = action_log.load(connection, [action_id]) if inputs.is_id(action_id) else []
        if not found:
            raise NotFound(f"There is no action {action_id}.")
        named = found if alone else action_log.of_batch(connection, found[0].batch_id)
        actions.require_seen(connection, {action.story_id for action in named}, author)
        return _take_back(ActionBatch(connection, author.user_id), named)


def take_back_review(database: Database, article_id: int, author: Author) -> Action:
    """Take back the user's last review of an article's story, or anyone's if none of theirs stands."""
    with actions.acting(database, [article_id], author) as (batch, story_ids):
        actions.require_seen(batch.connection, story_ids.values(), author)
        history = action_log.of_story(batch.connection, story_ids[article_id])
        own = [each for each in history if (each.kind, each.user.id) == (ActionKind.REVIEW, author.user_id)]
        review = latest(own, ActionKind.REVIEW) or latest(history, ActionKind.REVIEW)
        if not review:
            raise Conflict("This story has no review to undo.")
        if own and review.id > own[0].id:  # as when the request is sent twice
            raise Conflict(f"Your review has been taken back already. {who_did_what(review)}")
        return _take_back(batch, [review])[0]


def _take_back(batch: ActionBatch, newest_first: Sequence[Action]) -> list[Action]:
    connection = batch.connection
    chains = [_chain(connection, action) for action in newest_first]
    # Each undo in a chain turned its last action over. One that has been turned since by another is left.
    due = [chain for chain in chains if not chain[0].undone and chain[-1].undone == (len(chain) % 2 == 0)]
    by_hand = [chain for chain in due if chain[-1].kind != ActionKind.SPLIT]
    if not by_hand:
        raise Conflict(
            "This split follows from a review: take that back, or join the stories."
            if due
            else "That has been taken back already."
        )
    touched: set[int] = set()
    for chain in due:
        move = action_log.move_of(connection, chain[0].id)
        obstacle = _obstacle(connection, chain, move)
        if obstacle and chain in by_hand:
            raise Conflict(obstacle)
        if not obstacle:
            touched |= _undo(batch, chain, move)
    while lapsed := _lapsed_split(connection, touched, {chain[-1].id for chain in due}):
        touched |= _undo(batch, [lapsed], action_log.move_of(connection, lapsed.id))
    return actions.finish(batch, touched)


def _chain(connection: Connection, action: Action) -> list[Action]:
    """Return the action, what it took back if it is an undo, what that took back, and so on."""
    chain = [action]
    while chain[-1].kind == ActionKind.UNDO and chain[-1].target_id:
        chain += action_log.load(connection, [chain[-1].target_id])
    return chain


def _obstacle(connection: Connection, chain: Sequence[Action], move: Move | None) -> str | None:
    """Return why the first action of the chain cannot be taken back, if it cannot."""
    if not move:
        unrecorded = chain[-1].kind in (ActionKind.UNDO, ActionKind.SEPARATE)
        return "That was done before it could be taken back." if unrecorded else None
    if not moves.can_reverse(connection, move):
        return "These stories have been split or joined since, so that cannot be taken back."
    histories = action_log.by_story(connection, moves.stories_of(connection, move))
    later = latest(
        (each for history in histories.values() for each in history if each.id > chain[0].id), *_BINDING
    )
    return f"{who_did_what(later)} Take that back first." if later else None


def _undo(batch: ActionBatch, chain: Sequence[Action], move: Move | None) -> set[int]:
    """Return the stories that this changes."""
    connection, action = batch.connection, chain[0]
    reversal = moves.reverse(connection, move) if move else None
    for depth, each in enumerate(chain):
        action_log.set_undone(connection, each.id, depth % 2 == 0)
    [moved] = action_log.load(connection, [action.id])
    values = {"story_id": moved.story_id, "label": action.label, "other_article_id": action.other_article_id}
    batch.log(ActionKind.UNDO, action.article_id, target_id=action.id, move=reversal, **values)
    return {moved.story_id} | (moves.stories_of(connection, reversal) if reversal else set())


def _lapsed_split(connection: Connection, story_ids: set[int], turned: set[int]) -> Action | None:
    """Return a split that nobody has built on, and whose review is undone or replaced by one of `turned`."""
    for split in action_log.touching(connection, story_ids):
        if split.kind == ActionKind.SPLIT and split.target_id and not split.undone:
            [cause] = action_log.load(connection, [split.target_id])
            last = latest(action_log.of_story(connection, cause.story_id), ActionKind.REVIEW)
            has_lapsed = cause.undone or (last and last != cause and last.id in turned)
            if has_lapsed and not _obstacle(connection, [split], action_log.move_of(connection, split.id)):
                return split
    return None
