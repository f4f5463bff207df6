"""Whether a fetched page is a new article, an edit of one, or one more address for one."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from harvester.article import Article, Kind
from harvester.urls import clean_url
from newswinnow.search.words import words
from newswinnow.storage import articles, intake
from newswinnow.storage.articles import StoredArticle
from newswinnow.storage.jobs import Priority
from newswinnow.storage.keys import address_key, digest
from newswinnow.storage.links import DueLink

_RUN = 8  # words: unrelated stories share short phrases, but seldom runs this long
_HALF, _NEARLY_ALL = 0.5, 0.9  # of the shorter text's runs


class Filed(NamedTuple):
    article_id: int
    new: bool


def file_article(
    connection: Connection, source_id: int, link: DueLink, served_at: str, article: Article
) -> Filed:
    """Store what the page adds to the record, if anything."""
    for stored in articles.load(connection, [link.article_id]) if link.article_id else ():
        at_its_address = address_key(served_at) == address_key(link.url)
        same_heading = stored.title == article.title or stored.published == article.published
        if (at_its_address and same_heading) or _same_story(stored, article):
            _keep_edit(connection, stored, article)
        elif at_its_address:
            break  # the address has passed to another story, which is filed as any new page is
        return Filed(stored.id, new=False)  # one that was taken down often redirects to another
    if twin := intake.with_text(connection, article):
        return Filed(twin, new=False)

    key = address_key(article.url)
    if stored_there := intake.with_key(connection, key):
        if _same_story(stored_there, article):
            if address_key(served_at) == key:  # a twin's text differs by its layout, not by an edit
                _keep_edit(connection, stored_there, article)
            return Filed(stored_there.id, new=False)
        # Some sites give many stories one canonical address. None of them may replace another.
        article = replace(article, url=clean_url(served_at))
        key = digest(served_at, article.body)
    elif (namesake := intake.with_headline(connection, article)) and _shared(
        namesake, article
    ) >= _NEARLY_ALL:
        return Filed(namesake.id, new=False)  # the same page, but for a counter or a clock in its text
    priority = Priority.BACKGROUND if link.backfill else Priority.NEW
    return Filed(intake.add(connection, source_id, key, article, priority), new=True)


def _keep_edit(connection: Connection, stored: StoredArticle, article: Article) -> None:
    changed = (stored.title, stored.body) != (article.title, article.body)
    newly_paywalled = article.kind is Kind.PARTIAL and stored.kind == Kind.ARTICLE
    if changed and not newly_paywalled:
        intake.revise(connection, stored, article)


def _same_story(stored: StoredArticle, article: Article) -> bool:
    return _shared(stored, article) >= (_HALF / 2 if stored.title == article.title else _HALF)


def _shared(stored: StoredArticle, article: Article) -> float:
    old, new = _runs(stored.body), _runs(article.body)
    return len(old & new) / min(len(old), len(new))


def _runs(body: str) -> set[int]:
    found = words(body)
    return {hash(tuple(found[start : start + _RUN])) for start in range(max(len(found) - _RUN, 0) + 1)}
