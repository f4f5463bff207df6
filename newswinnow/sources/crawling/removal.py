"""Whether a page that gave an article has been taken down."""

from datetime import timedelta
from http import HTTPStatus

from harvester.results import FetchedPage, Outcome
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


def status_of(page: FetchedPage) -> int | None:
    return page.responses[0].status if page.responses else None


def settle_gone(connection: Connection, link: DueLink, article_id: int) -> None:
    """Mark the article removed if this is the second miss in a row, or else ask for a second look."""
    if link.attempts > 1:
        articles.set_removed(connection, article_id, True)
        links.settle(connection, link)
    else:
        links.settle(connection, link, attempts=link.attempts, due_at=now() + SECOND_LOOK)
