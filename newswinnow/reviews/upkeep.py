"""Keeping each story's review, triggers and rank in step with its articles and its history."""

from collections.abc import Collection, Sequence

from newswinnow.articles.store import articles
from newswinnow.pipeline.events import Event, announce
from newswinnow.reviews import desk_state, moves, standing_review
from newswinnow.reviews.batch import ActionBatch
from newswinnow.reviews.debunks import settle_matches
from newswinnow.reviews.history import Action, ActionKind, latest
from newswinnow.reviews.store import action_log, trigger_rows
from newswinnow.reviews.triggers import Trigger, TriggerKind, as_first_raised
from newswinnow.storage.database import Connection, Database
from newswinnow.stories.grouping import Grouping
from newswinnow.stories.store import backdating, stories
from newswinnow.stories.story import Copy, lead_of

_TIDIED_AT_ONCE = 500


def update_for(database: Database, article_ids: Sequence[int]) -> None:
    """Put new articles in their stories, and bring the stories up to their verdicts."""
    ordered = sorted(article_ids)
    with database.read() as connection:
        found = articles.load(connection, ordered)
    grouping = Grouping(found)
    with database.write() as connection:
        take_in(connection, grouping, ordered)


def take_in(connection: Connection, grouping: Grouping, article_ids: Sequence[int]) -> None:
    """Do the writing of `update_for`, in the caller's transaction."""
    stories.lock_stories(connection)
    found = articles.load(connection, article_ids)
    follow_matches(connection, article_ids)
    placed = grouping.place(connection, found)
    articles.place_in_stories(connection, placed)
    backdating.note_backdated(connection, [each for each in found if each.id in placed])
    articles.change(connection, [each.id for each in found])
    refresh(connection, {each.story_id or placed[each.id] for each in found}, recheck=set(article_ids))
    announce(connection, Event.ARTICLE_JUDGED, [each.id for each in found if each.status != articles.PENDING])


def follow_matches(connection: Connection, article_ids: Collection[int]) -> None:
    """Queue the articles that repeat a debunked claim, and take out those that no longer count as such."""
    stories.lock_stories(connection)
    set_triggers(connection, TriggerKind.DEBUNKED, article_ids, settle_matches(connection, article_ids))


def set_triggers(
    connection: Connection, kind: TriggerKind, article_ids: Collection[int], raised: Collection[Trigger]
) -> None:
    """Make `raised` the triggers of that kind on the articles, and rank their stories anew."""
    stories.lock_stories(connection)
    story_ids = stories.story_ids_of(connection, article_ids)
    stored = [each for each in trigger_rows.of_articles(connection, story_ids) if each.kind == kind]
    wanted = as_first_raised([each for each in raised if each.article_id in story_ids], stored)
    if changed := trigger_rows.save(connection, stored, wanted):
        refresh(connection, set(filter(None, map(story_ids.get, changed))), recheck=())


def tidy(database: Database) -> None:
    """Mend the stories whose lead article was deleted: another takes its place, or the story goes."""
    while True:
        with database.read() as connection:
            story_ids = stories.without_lead(connection, _TIDIED_AT_ONCE)
        if not story_ids:
            return
        with database.write() as connection:
            stories.lock_stories(connection)
            refresh(connection, story_ids, recheck=())


def refresh(
    connection: Connection,
    story_ids: Collection[int],
    batch: ActionBatch | None = None,
    recheck: Collection[int] | None = None,
) -> None:
    """Derive the stories' rows anew, and split off the articles that their reviews do not cover.

    A split joins `batch`. Under a review that stood before, only the articles in `recheck` are compared with
    it, or all if that is None. The caller holds the lock on stories.
    """
    copies = stories.sum_up(connection, story_ids)
    if emptied := set(story_ids) - copies.keys():
        action_log.return_to_their_articles(connection, emptied)
        stories.delete_stories(connection, emptied)
    histories, before = action_log.by_story(connection, copies), stories.desk_states(connection, copies)
    reviews: dict[int, Action | None] = {}
    parts: set[int] = set()
    for story_id, own in copies.items():
        review, outside = latest(histories[story_id], ActionKind.REVIEW), []
        if review:
            everything = recheck is None or review.id != before[story_id].review_id
            doubtful = [copy for copy in own if everything or copy.id in (recheck or ())]
            outside = standing_review.uncovered(connection, review, histories[story_id], doubtful)
        if review and 0 < len(outside) < len(own):
            parts |= _split_off(batch or ActionBatch(connection, review.user.id), review, outside)
        else:
            reviews[story_id] = None if outside else review
    desk_state.save(connection, reviews, copies, histories, before)
    if parts:
        refresh(connection, parts, batch)


def _split_off(batch: ActionBatch, review: Action, leaving: Sequence[Copy]) -> set[int]:
    """Return the two stories. A review of an older version stays behind, with the text that it was of."""
    connection, versions = batch.connection, {copy.id: copy.version for copy in leaving}
    theirs = [
        action.id
        for action in action_log.of_story(connection, review.story_id)
        if action.article_id in versions
        and action.kind != ActionKind.JOIN
        and (action.kind != ActionKind.REVIEW or action.version == versions[action.article_id])
    ]
    move = moves.split(connection, review.story_id, list(versions), theirs)
    staying = next(each for each in (review.article_id, *move.others, *move.articles) if each not in versions)
    values = {"user_id": review.user.id, "target_id": review.id, "other_article_id": staying, "move": move}
    batch.log(ActionKind.SPLIT, lead_of(leaving).id, **values)
    return {review.story_id, move.articles[0]}
