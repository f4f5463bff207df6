"""Whether a page that gave an article has been taken down."""

from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus

from harvester.extraction.kinds.removal_notices import is_removal_notice
from harvester.results import FetchedPage, Outcome
from newswinnow.articles.identity import could_be_edit
from newswinnow.articles.store import articles
from newswinnow.moments import now
from newswinnow.sources.store import links
from newswinnow.sources.store.links import DueLink
from newswinnow.storage.database import Connection
from newswinnow.storage.keys import address_key

SECOND_LOOK = timedelta(seconds=30)  # sites answer 404 for a moment while they deploy


def is_gone(url: str, page: FetchedPage) -> bool:
    """Return whether an address is not found, says that its article is gone, or now leads to a listing."""
    if page.says_removed or status_of(page) in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return True
    is_listing = page.problem is not None and page.problem.outcome is Outcome.LISTING
    return is_listing and address_key(page.url) != address_key(url)


def always_said_so(connection: Connection, article_id: int, page: FetchedPage) -> bool:
    """Return whether what reads as a notice is the article's own text, such as a brief on a deleted post."""
    if not (page.says_removed and (article := page.article)) or page.from_feed:
        return False
    return any(
        is_removal_notice(replace(article, title=stored.title, body=stored.body))
        and could_be_edit(stored, article)
        for stored in articles.load(connection, [article_id])
    )


def status_of(page: FetchedPage) -> int | None:
    return page.responses[0].status if page.responses else None


def settle_gone(connection: Connection, link: DueLink, article_id: int) -> None:
    """Mark the article removed if this is the second miss in a row, or else ask for a second look."""
    if link.attempts > 1:
        articles.set_removed(connection, article_id, True)
        links.settle(connection, link)
    else:
        links.settle(connection, link, attempts=link.attempts, due_at=now() + SECOND_LOOK)
