"""What the harvester answers. The web's failures are values here, not exceptions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from harvester.article import Article

FEED_ITEM = 0  # the status of a `ServedResponse` that is one item of a feed, and no whole response


class Outcome(StrEnum):
    """How a request for one address ended."""

    ARTICLE = "article"
    PARTIAL = "partial"
    LISTING = "listing"
    BLOCKED = "blocked"  # a consent wall, a bot check, 401, 403 or 451
    NOT_HTML = "not_html"
    NOT_FOUND = "not_found"  # 404, 410 and other client errors
    NO_ARTICLES = "no_articles"  # a source that answers, but offers no feed, sitemap or article link
    OFF_SITE = "off_site"  # a link of a sitemap or listing that leads to another outlet
    EXCLUDED = "excluded"  # by the source's patterns
    OVER_LIMIT = "over_limit"  # a feed, a sitemap or entries past what one poll reads
    ROBOTS = "robots"
    REFUSED_ADDRESS = "refused_address"
    TOO_LARGE = "too_large"
    TOO_DEEP = "too_deep"
    TOO_MANY_REDIRECTS = "too_many_redirects"
    BAD_CERTIFICATE = "bad_certificate"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    SERVER_ERROR = "server_error"
    RATE_LIMITED = "rate_limited"
    RENDERER_DOWN = "renderer_down"


@dataclass(frozen=True, slots=True)
class Problem:
    """Why an address gave nothing, with one sentence for a person."""

    outcome: Outcome
    message: str
    transient: bool = False  # a later try may succeed
    retry_after: float | None = None  # seconds, when the host asked for a pause
    option: str | None = None  # the field of `Options` that can lift it


@dataclass(frozen=True, slots=True)
class FeedItem:
    """What a feed says of an article, as it spells it. `dataclasses.asdict` makes JSON of it."""

    title: str | None = None
    published: str | None = None
    authors: tuple[str, ...] = ()
    language: str | None = None
    content: str | None = field(default=None, repr=False)  # HTML
    summary: str | None = field(default=None, repr=False)  # HTML
    has_page: bool = True  # if not, the item is the whole article, and its link is made from the feed's
    outlet_sites: tuple[str, ...] = ()  # the registered domains that the feed speaks for
    # Of an item with a text: which feed served it, when (ISO 8601), and its own part of that feed.
    feed_url: str | None = None
    served_at: str | None = field(default=None, compare=False)
    markup: str | None = field(default=None, repr=False)

    def without_text(self) -> "FeedItem":
        return replace(self, content=None, summary=None, markup=None)

    def as_served(self) -> "ServedResponse | None":
        """Return the item as evidence. The whole feed, kept for each of its items, would fill the disk."""
        if not (self.feed_url and self.served_at and self.markup):
            return None
        body, served_at = self.markup.encode(errors="replace"), datetime.fromisoformat(self.served_at)
        return ServedResponse(self.feed_url, FEED_ITEM, "", (), body, served_at)


@dataclass(frozen=True, slots=True)
class Link:
    """An address that may hold an article."""

    url: str
    date: datetime | None = None  # as the feed or sitemap gives it, with a zone
    archive: bool = False  # from a sitemap that the user did not name, and neither recent nor just added
    ruled_out: Outcome | None = None  # OFF_SITE or EXCLUDED: to be counted, not fetched
    item: FeedItem | None = None


@dataclass(frozen=True, slots=True)
class Discovery:
    """One poll of a source.

    `memory` is JSON (the feeds found, their validators) for the next poll. Save it only together with
    the links, or a crash between the two would lose them.
    """

    links: tuple[Link, ...] = ()
    channels: tuple[str, ...] = ()  # the feeds, sitemaps and listings that the source is read from
    name: str | None = None  # what the outlet calls itself
    memory: dict[str, Any] = field(default_factory=dict)
    problem: Problem | None = None  # set when nothing of the source could be read
    skipped: Mapping[str, Problem] = field(default_factory=dict)  # channels that failed, or were cut short


@dataclass(frozen=True, slots=True)
class ServedResponse:
    """One response as evidence. `headers` are as they were sent; `body` is unchunked and decompressed."""

    url: str
    status: int
    reason: str
    headers: tuple[tuple[str, str], ...]
    body: bytes = field(repr=False)
    served_at: datetime  # in UTC


@dataclass(frozen=True, slots=True)
class FetchedPage:
    """One fetched address: a whole or partial article, or the problem that stood in its place.

    It has both when the page failed and its feed item had the full text.
    """

    url: str  # where it was finally served
    article: Article | None = None
    problem: Problem | None = None
    links: tuple[Link, ...] = ()  # the article links of a listing
    responses: tuple[ServedResponse, ...] = ()  # one for each page of the article, and before any rendering
    other_outlet: bool = False  # the link ended up at another outlet than its source's
    from_feed: bool = False  # the text is the feed item's, which is the last of the `responses`
    says_removed: bool = False  # the page is a notice that its article is gone

    @property
    def outcome(self) -> Outcome:
        if self.article:
            return Outcome(self.article.kind)
        assert self.problem
        return self.problem.outcome
