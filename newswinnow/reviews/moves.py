"""Splitting and merging stories, each with the record by which it can be reversed."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from newswinnow.articles.store import articles
from newswinnow.reviews.history import Move
from newswinnow.reviews.store import action_log
from newswinnow.storage.database import Connection
from newswinnow.stories import likeness
from newswinnow.stories.store import stories, texts


def split(connection: Connection, story_id: int, leaving: Sequence[int], actions: Collection[int]) -> Move:
    """Make a story of some articles and actions, under the id of the first of those articles."""
    staying = [copy.id for copy in stories.copies_of(connection, story_id) if copy.id not in leaving]
    if story_id in leaving:  # a story has the id of one of its articles, so it is the others that leave
        leaving, staying = staying, list(leaving)
        actions = [
            action.id for action in action_log.of_story(connection, story_id) if action.id not in actions
        ]
    articles.change(connection, leaving, story_id=leaving[0])
    stories.sum_up(connection, [story_id, leaving[0]])
    action_log.move(connection, actions, leaving[0])
    return Move(False, list(leaving), staying, list(actions))


def merge(connection: Connection, kept_id: int, absorbed_id: int) -> Move:
    """Put a story's articles and actions into another story."""
    copies = stories.copies_by_story(connection, [kept_id, absorbed_id])
    entering = sorted((copy.id for copy in copies[absorbed_id]), key=lambda each: each != absorbed_id)
    actions = [action.id for action in action_log.of_story(connection, absorbed_id)]
    sampled = bool(stories.sampled_among(connection, [absorbed_id]))
    articles.change(connection, entering, story_id=kept_id)
    action_log.move(connection, actions, kept_id)
    stories.delete_stories(connection, [absorbed_id])
    return Move(True, entering, [copy.id for copy in copies[kept_id]], actions, sampled)


def stories_of(connection: Connection, move: Move) -> set[int]:
    """Return the stories that the articles on both sides of a move are in now."""
    return set(_tally(connection, [*move.articles, *move.others]))


def can_reverse(connection: Connection, move: Move) -> bool:
    """Return whether the two sides of a move are still together, or still apart, as it left them."""
    moved, others = _tally(connection, move.articles), _tally(connection, move.others)
    return bool(moved and others) and bool(moved & others) == move.merged


def reverse(connection: Connection, move: Move) -> Move:
    """Merge what a move split, or split what it merged."""
    moved, others = _tally(connection, move.articles), _tally(connection, move.others)
    if move.merged:
        return _split_again(connection, (moved & others).most_common()[0][0], move)
    return merge(connection, others.most_common()[0][0], moved.most_common()[0][0])


def _split_again(connection: Connection, story_id: int, move: Move) -> Move:
    present = [copy.id for copy in stories.copies_of(connection, story_id)]
    leaving = [each for each in move.articles if each in present]
    if newcomers := set(present) - {*move.articles, *move.others}:
        found = {text.id: likeness.shingles(text.body) for text in texts.current(connection, present)}
        earlier = [each for each in (*move.others, *move.articles) if each in found]
        for newcomer in sorted(newcomers):
            if max(earlier, key=lambda each: likeness.overlap(found[newcomer], found[each])) in leaving:
                leaving.append(newcomer)
    last_then = max(move.actions, default=0)
    actions = [
        action.id
        for action in action_log.of_story(connection, story_id)
        if action.id in move.actions or (action.id > last_then and action.article_id in leaving)
    ]
    reversal = split(connection, story_id, leaving, actions)
    if move.sampled:
        stories.mark_sampled(connection, leaving[:1])
    return reversal


def _tally(connection: Connection, article_ids: Iterable[int]) -> Counter[int]:
    return Counter(filter(None, stories.story_ids_of(connection, list(article_ids)).values()))
