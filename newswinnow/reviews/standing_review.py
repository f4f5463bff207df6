"""Finding the review that holds for a story, and the edits that have outdated one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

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
    doubtful = [copy for copy in copies if not _is_as_reviewed(connection, review, copy)]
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
    """Return the last review that an article was under, if its publisher has edited it since."""
    if version == 1:
        return None
    review = latest(history, ActionKind.REVIEW)
    if not review and (split := latest(history, ActionKind.SPLIT)) and split.target_id:
        review = latest(action_log.load(connection, [split.target_id]), ActionKind.REVIEW)
    if not review:
        return None
    reviewed = _version_under(connection, review, article_id)
    edits = [each for each in texts.versions_of(connection, article_id)[reviewed:] if not each.reextracted]
    return EditSinceReview(review, reviewed, edits[-1].seen) if reviewed and edits else None


def _version_under(connection: Connection, review: Action, article_id: int) -> int:
    """Return the version that an article had when the review was made, or 0 if it came later."""
    is_own = review.article_id == article_id
    return review.version if is_own else texts.version_at(connection, article_id, review.at)


def _extractions(connection: Connection, article_id: int, version: int) -> list[int]:
    """Return the version, and the later ones that were extracted again from the same page."""
    later = texts.versions_of(connection, article_id)[version:]
    return [version, *(each.version for each in takewhile(lambda each: each.reextracted, later))]


def _is_as_reviewed(connection: Connection, review: Action, copy: Copy) -> bool:
    """Return whether a copy's page is the one that the review covered, however it was extracted since."""
    if (copy.id, copy.version) == (review.article_id, review.version):
        return True
    if copy.version == 1 or (copy.id != review.article_id and copy.review != review.label):
        return False
    covered = _version_under(connection, review, copy.id) or 1
    extracted_again = _extractions(connection, copy.id, covered)[1:]
    return copy.version in extracted_again


def _texts_vouched_for(connection: Connection, review: Action, history: Sequence[Action]) -> list[str]:
    """Return each extraction of the reviewed page, and the texts that joins by hand lead to from it."""

    def text(article_id: int, version: int) -> str:
        return texts.title_and_body(connection, article_id, version)[1]

    extractions = _extractions(connection, review.article_id, review.version)
    read = [text(review.article_id, version) for version in extractions]
    pairs = [
        (text(join.article_id, join.version), text(other, texts.version_at(connection, other, join.at)))
        for join in history
        if join.kind == ActionKind.JOIN and not join.undone and (other := join.other_article_id)
    ]
    while linked := [pair for pair in pairs if any(is_among(each, read) for each in pair)]:
        read += [each for pair in linked for each in pair]
        pairs = [pair for pair in pairs if pair not in linked]
    return read
