"""Finding the review that holds for a story, and the edits that have outdated a review or a dismissal."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from newswinnow.articles.store import articles
from newswinnow.labels import Label
from newswinnow.reviews.coverage import covers, is_among, is_new_headline, says_more
from newswinnow.reviews.history import Action, ActionKind, latest, standing_dismissal
from newswinnow.reviews.store import action_log
from newswinnow.storage.database import Connection
from newswinnow.stories.store import texts
from newswinnow.stories.story import Copy


@dataclass(frozen=True, slots=True)
class LaterEdit:
    """An edit after a review or a dismissal, which was of `version`. `seen` dates the latest edit."""

    action: Action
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
        if copy.id in loaded
        and (
            not covers(review, read, replace(loaded[copy.id], flagged=copy.flagged))
            or _has_new_headline(connection, review, history, copy)
        )
    ]


def edit_since_review(
    connection: Connection, article_id: int, version: int, history: Sequence[Action]
) -> LaterEdit | None:
    """Return the last review that an article was under, if its publisher has edited it since."""
    if version == 1:
        return None
    if review := latest(history, ActionKind.REVIEW):
        return _edit_since(connection, review, article_id)
    split = latest(history, ActionKind.SPLIT)
    if not (split and split.target_id):
        return None
    review = latest(action_log.load(connection, [split.target_id]), ActionKind.REVIEW)
    edit = review and _edit_since(connection, review, article_id)
    # An article that was split off before any edit was never under the review.
    return edit if edit and texts.version_at(connection, article_id, split.at) > edit.version else None


def rewrite_since_dismissal(
    connection: Connection, article_id: int, version: int, history: Sequence[Action]
) -> LaterEdit | None:
    """Return the dismissal that is the story's last word, if the article now says more than it did then."""
    dismissal = standing_dismissal(history) if version > 1 else None
    if not (edit := dismissal and _edit_since(connection, dismissal, article_id)):
        return None
    extractions = _extractions(connection, article_id, edit.version)
    titles, bodies = zip(*(texts.title_and_body(connection, article_id, n) for n in extractions), strict=True)
    title, body = texts.title_and_body(connection, article_id, version)
    return edit if is_new_headline(title, titles) or says_more(body, bodies) else None


def _edit_since(connection: Connection, action: Action, article_id: int) -> LaterEdit | None:
    version = _version_under(connection, action, article_id)
    edits = [each for each in texts.versions_of(connection, article_id)[version:] if not each.reextracted]
    return LaterEdit(action, version, edits[-1].seen) if edits else None


def _version_under(connection: Connection, action: Action, article_id: int) -> int:
    """Return the version that an article had at an action, or its first if it came later."""
    is_own = action.article_id == article_id
    return action.version if is_own else texts.version_at(connection, article_id, action.at) or 1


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
    covered = _version_under(connection, review, copy.id)
    extracted_again = _extractions(connection, copy.id, covered)[1:]
    return copy.version in extracted_again


def _has_new_headline(connection: Connection, review: Action, history: Sequence[Action], copy: Copy) -> bool:
    """Return whether a copy has been given another headline since it came under a review that clears it."""
    if copy.version == 1 or review.label == Label.MISLEADING:
        return False
    joins = (
        join
        for join in _joins(history)
        if join.label and join.id > review.id and copy.id in (join.article_id, join.other_article_id)
    )
    titles = {each.version: each.title for each in texts.versions_of(connection, copy.id)}
    vouched_for = (
        titles[version]
        for action in (review, *joins)
        for version in _extractions(connection, copy.id, _version_under(connection, action, copy.id))
    )
    return is_new_headline(titles[copy.version], vouched_for)


def _joins(history: Sequence[Action]) -> list[Action]:
    return [action for action in history if action.kind == ActionKind.JOIN and not action.undone]


def _texts_vouched_for(connection: Connection, review: Action, history: Sequence[Action]) -> list[str]:
    """Return each extraction of the reviewed page, and the texts that joins by hand lead to from it."""

    def text(article_id: int, version: int) -> str:
        return texts.title_and_body(connection, article_id, version)[1]

    extractions = _extractions(connection, review.article_id, review.version)
    read = [text(review.article_id, version) for version in extractions]
    pairs = [
        (text(join.article_id, join.version), text(other, texts.version_at(connection, other, join.at)))
        for join in _joins(history)
        if (other := join.other_article_id)
    ]
    while linked := [pair for pair in pairs if any(is_among(each, read) for each in pair)]:
        read += [each for pair in linked for each in pair]
        pairs = [pair for pair in pairs if pair not in linked]
    return read
