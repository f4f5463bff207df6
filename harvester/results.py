"""What the harvester answers. The web's failures are values here, not exceptions."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from harvester.article import Article


class Outcome(StrEnum):
    """How a request for one address ended."""

    ARTICLE = "article"
    PARTIAL = "partial"
    LISTING = "listing"
    BLOCKED = "blocked"  # a consent wall, a bot check, 401, 403 or 451
    NOT_HTML = "not_html"
    NOT_FOUND = "not_found"  # 404, 410 and other client errors
    NO_ARTICLES = "no_articles"  # a source that answers, but offers no feed, sitemap or article link
    OFF_SITE = "off_site"  # on, or redirected to, another outlet's domain
    EXCLUDED = "excluded"  # by the source's patterns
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
class Link:
    """An address that may hold an article."""

    url: str
    date: datetime | None = None  # as the feed or sitemap gives it, with a zone
    archive: bool = False  # from a sitemap that the user did not name, and neither recent nor just added
    ruled_out: Outcome | None = None  # OFF_SITE or EXCLUDED: to be counted, not fetched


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
    """One fetched address: a whole or partial article, or the problem that stood in its place."""

    url: str  # where it was finally served
    article: Article | None = None
    problem: Problem | None = None
    links: tuple[Link, ...] = ()  # the article links of a listing
    responses: tuple[ServedResponse, ...] = ()  # one for each page of the article, and before any rendering
