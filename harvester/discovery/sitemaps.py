"""Which sitemaps of an index are worth reading."""

import re
from datetime import UTC, datetime
from urllib.parse import urlsplit

from harvester.discovery.feeds import FeedEntry, ends_first

_NO_ARTICLES = re.compile(
    r"(?<![a-z])(?:tags?|categor(?:y|ies)|taxonom(?:y|ies)|authors?|users?|topics?|sections?|images?|videos?"
    r"|attachments?|products?)(?![a-z])|(?<![a-z])pages?[-_]sitemap|sitemap[-_](?:posts-page|pages\.)"
)
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:\D{0,7}(0[1-9]|1[0-2])(?:\D{0,5}([0-3]\d))?)?(?!\d)")


def holds_articles(url: str) -> bool:
    return not _NO_ARTICLES.search(_address(url))


def is_news(url: str) -> bool:
    return any(word in _address(url) for word in ("news", "latest", "recent"))


def newest_sitemaps(entries: list[FeedEntry], limit: int) -> list[FeedEntry]:
    """Return the newest by their dates, and then by those in their names: many are all stamped today."""
    today = datetime.now(UTC).date().isoformat()

    def recency(entry: FeedEntry) -> tuple[str, str]:
        dated = _DATE.search(_address(entry.url))
        named = "-".join(part or "99" for part in dated.groups()) if dated else ""
        if not named and is_news(entry.url):
            named = "9999"
        return min(entry.date.date().isoformat() if entry.date else named, today), named

    return sorted(ends_first(entries), key=recency, reverse=True)[:limit]


def _address(url: str) -> str:
    parts = urlsplit(url.lower())
    return f"{parts.path}?{parts.query}"
