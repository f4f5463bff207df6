"""Which articles a review covers: the text that its author read, and true reprints of it."""

from collections.abc import Iterable, Sequence

from detector.text.shingles import Shingles, shingles_of
from detector.text.words import words
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.labels import Label
from newswinnow.reviews.history import Action
from newswinnow.stories import likeness

_CORRECTION_WORDS = 10  # fewer than a new sentence


def covers(review: Action, read: Sequence[str], article: StoredArticle) -> bool:
    """Return whether a review holds for an article as it is now.

    `read` has the text that the reviewer read, and those that someone has joined to it by hand.
    """
    if article.body in read:
        return True
    if not is_among(article.body, read):
        return False
    if review.label == Label.MISLEADING or not article.flagged:
        return True
    if article.id == review.article_id:
        return review.flagged and not says_more(article.body, read)
    return not _is_flagged_for_new_text(article, _shingles_of_all(read))


def says_more(text: str, read: Sequence[str]) -> bool:
    """Return whether a text adds more than a small correction to those that were read."""
    return likeness.new_words(text, _shingles_of_all(read)) >= _CORRECTION_WORDS


def is_new_headline(headline: str | None, earlier: Iterable[str | None]) -> bool:
    """Return whether a headline has other words than each earlier one. A single "not" can turn its claim."""
    return words(headline or "") not in (words(each or "") for each in earlier)


def is_among(text: str, read: Sequence[str]) -> bool:
    """Return whether a text is one of those that were read, or a reprint of one."""
    return text in read or any(likeness.is_reprint(text, original) for original in read)


def _shingles_of_all(read: Sequence[str]) -> Shingles:
    return frozenset().union(*map(shingles_of, read))


def _is_flagged_for_new_text(article: StoredArticle, known: Shingles) -> bool:
    """Return whether passages that are mostly new carry most of the weight of those behind its score."""
    balance = 0.0
    for passage in article.passages:
        own = shingles_of(article.body[passage["start"] : passage["end"]])
        balance += passage["weight"] if len(own - known) > len(own & known) else -passage["weight"]
    return balance > 0
