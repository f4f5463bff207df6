"""Finding the review that holds for a story, and the edits that have outdated one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from newswinnow.articles.store import articles
from newswinnow.reviews.coverage import covers, is_among
from newswinnow.reviews.history import Action, ActionKind, latest
from newswinnow.reviews.store import action_log
from newswinnow.storage.database import Connection
from newswinnow.stories.store import texts
from newswinnow.stories.story import Copy


@dataclass(frozen=True, slots=True)
class EditSinceReview:
    """`version` is the one that the article had when the review was made, and `seen` dates the latest."""

    review: Action
    version: int
    seen: datetime


def uncovered(
    connection: Connection, review: Action, history: Sequence[Action], copies: Collection[Copy]
) -> list[Copy]:
    """Return those of the copies that the review does not cover."""
    doubtful = [copy for copy in copies if (copy.id, copy.version) != (review.article_id, review.version)]
    if not doubtful:
        return []
    read = _texts_vouched_for(connection, review, history)
    loaded = {article.id: article for article in articles.load(connection, [copy.id for copy in doubtful])}
    return [
        copy
        for copy in doubtful
        if copy.id in loaded and not covers(review, read, replace(loaded[copy.id], flagged=copy.flagged))
    ]


def edit_since_review(
    connection: Connection, article_id: int, version: int, history: Sequence[Action]
) -> EditSinceReview | None:
    """Return the last review that an article was under, if it has been edited since."""
    if version == 1:
        return None
    review = latest(history, ActionKind.REVIEW)
    if not review and (split := latest(history, ActionKind.SPLIT)) and split.target_id:
        review = latest(action_log.load(connection, [split.target_id]), ActionKind.REVIEW)
    if not review:
        return None
    is_own = review.article_id == article_id
    reviewed = review.version if is_own else texts.version_at(connection, article_id, review.at)
    if not 0 < reviewed < version:
        return None
    return EditSinceReview(review, reviewed, texts.versions_of(connection, article_id)[-1].seen)


def _texts_vouched_for(connection: Connection, review: Action, history: Sequence[Action]) -> list[str]:
    """Return the text that was reviewed, and those that joins by hand lead to from it."""

    def text(article_id: int, version: int) -> str:
        return texts.title_and_body(connection, article_id, version)[1]

    read = [text(review.article_id, review.version)]
    pairs = [
        (text(join.article_id, join.version), text(other, texts.version_at(connection, other, join.at)))
        for join in history
        if join.kind == ActionKind.JOIN and not join.undone and (other := join.other_article_id)
    ]
    while linked := [pair for pair in pairs if any(is_among(each, read) for each in pair)]:
        read += [each for pair in linked for each in pair]
        pairs = [pair for pair in pairs if pair not in linked]
    return read
