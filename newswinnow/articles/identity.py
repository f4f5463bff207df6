"""Whether two texts of one outlet are the same article."""

from detector.text.words import words
from harvester.article import Article
from newswinnow.articles.store.articles import StoredArticle

_RUN = 8  # words: unrelated articles share short phrases, but seldom runs this long
_HALF, _NEARLY_ALL = 0.5, 0.9  # of the shorter text's runs


def could_be_edit(stored: StoredArticle, article: Article) -> bool:
    """Return whether two texts that were served at one address are the same article."""
    return _shared(stored, article) >= (_HALF / 2 if stored.title == article.title else _HALF)


def is_other_layout(stored: StoredArticle, article: Article) -> bool:
    """Return whether a page that names the stored article's address as its own also has its content."""
    return _shared(stored, article) >= (_HALF if stored.title == article.title else _NEARLY_ALL)


def is_same_page(stored: StoredArticle, article: Article) -> bool:
    """Return whether the texts differ by no more than a counter or a clock."""
    return bool(article.body) and _shared(stored, article) >= _NEARLY_ALL


def _shared(stored: StoredArticle, article: Article) -> float:
    old, new = _runs(stored.body), _runs(article.body)
    return len(old & new) / min(len(old), len(new))


def _runs(body: str) -> set[int]:
    found = words(body)
    return {hash(tuple(found[start : start + _RUN])) for start in range(max(len(found) - _RUN, 0) + 1)}
