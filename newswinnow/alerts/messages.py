"""The wording of alerts."""

import re
from collections.abc import Sequence
from urllib.parse import quote, urlencode, urlsplit

from newswinnow import inputs
from newswinnow.alerts.searches import SavedSearch
from newswinnow.alerts.sending import Message
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.sources.store.sources import StoredSource

LISTED = 20  # stories or sources in one message; the rest are counted
_LONGEST_LINE = 200
# Chats act on `@all`, `<a link>` and `[a](link)` even in plain text. A zero-width space disarms them.
_ACTIVE = re.compile(r"@|<|\](?=\()")


def of_stories(
    search: SavedSearch, listed: Sequence[StoredArticle], total: int, public_url: str | None
) -> Message:
    entries = [
        [_inert(article.title or "(no headline)"), _inert(byline(article)), _link(public_url, article)]
        for article in listed
    ]
    if more := total - len(listed):
        entries.append([f"And {more:,} more.", _page(public_url, f"search?{urlencode({'q': search.query})}")])
    return _message(f"{_inert(search.name)}: {total:,} new {'story' if total == 1 else 'stories'}", entries)


def of_sources(listed: Sequence[StoredSource], total: int, public_url: str | None) -> Message:
    entries = [
        [
            f"{_inert(source.name)} is {source.health}.",
            _inert(source.cause or ""),
            _page(public_url, f"sources/{source.id}"),
        ]
        for source in listed
    ]
    if more := total - len(listed):
        entries.append([f"And {more:,} more.", _page(public_url, "sources")])
    return _message(f"{total:,} {'source needs' if total == 1 else 'sources need'} attention", entries)


def byline(article: StoredArticle) -> str:
    parts = [
        article.source,
        "" if article.score is None else f"review priority {article.score:.2f}",
        f"reviewed as {article.review}"
        if article.review
        else "flagged for review"
        if article.flagged
        else "",
    ]
    return ", ".join(filter(None, parts))


def _link(public_url: str | None, article: StoredArticle) -> str:
    """To the article's page, or to the publisher's where the installation has no public address."""
    if public_url:
        return _page(public_url, f"articles/{article.id}")
    address = urlsplit(article.url)
    path, query = (quote(part, safe="/%=&+,;:") for part in (address.path, address.query))
    return address._replace(path=path, query=query, fragment="").geturl()


def _page(public_url: str | None, path: str) -> str:
    return f"{public_url}/{path}" if public_url else ""


def _inert(text: str) -> str:
    line = inputs.one_line(text)
    return _ACTIVE.sub("\\g<0>\u200b", line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE))


def _message(title: str, entries: Sequence[Sequence[str]]) -> Message:
    return Message(title, "\n\n".join("\n".join(filter(None, lines)) for lines in entries))
