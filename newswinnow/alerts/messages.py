"""The wording of alerts."""

import re
import secrets
from collections.abc import Iterator, Sequence
from urllib.parse import quote, urlsplit

from newswinnow import inputs
from newswinnow.alerts.sending import Message
from newswinnow.alerts.store.alert_records import Alert
from newswinnow.alerts.store.search_records import SavedSearch
from newswinnow.alerts.store.trouble_records import SourceTrouble
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.storage.keys import digest

SOURCES_LISTED = 20  # in one warning; the page of sources has the rest
_LONGEST_LINE = 200
_BETWEEN_ENTRIES = "\n\n"
# Chats act on `@all`, `<a link>` and `[a](link)` even in plain text. A zero-width space disarms them.
_ACTIVE = re.compile(r"@|<|\](?=\()")


def of_alerts(
    search: SavedSearch, alerts: Sequence[tuple[Alert, StoredArticle]], public_url: str | None, room: int
) -> Iterator[tuple[Message, list[Alert]]]:
    """Yield as many messages of `room` characters as it takes to name every alert, each with its alerts."""
    entries = [
        _entry(_inert(article.title or "(no headline)"), _inert(byline(article)), _link(public_url, article))
        for _, article in alerts
    ]
    for part in _parts(entries, room - len(_title(search, len(alerts)))):
        named = [alert for alert, _ in alerts[part]]
        ids = tuple(alert.id for alert in named)
        identity = digest(search.created_at.isoformat(), *map(str, sorted(ids)))
        yield Message(identity, _title(search, len(ids)), _BETWEEN_ENTRIES.join(entries[part]), ids), named


def of_troubles(troubles: Sequence[SourceTrouble], public_url: str | None) -> Message:
    entries = [
        _entry(
            f"{_inert(each.name)} is {each.health}.",
            _inert(each.cause or ""),
            _page(public_url, f"sources/{each.source_id}"),
        )
        for each in troubles[:SOURCES_LISTED]
    ]
    if more := len(troubles) - len(entries):
        entries.append(_entry(f"And {more:,} more.", _page(public_url, "sources")))
    title = f"{len(troubles):,} {'source needs' if len(troubles) == 1 else 'sources need'} attention"
    identity = digest(*(f"{each.source_id} {each.due_at}" for each in troubles))
    return Message(identity, title, _BETWEEN_ENTRIES.join(entries))


def trial() -> Message:
    return Message(secrets.token_hex(16), "A test from newswinnow", "Alerts will arrive here.")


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
    """Return the address of the article's page, or the publisher's if the installation has no public one."""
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


def _title(search: SavedSearch, count: int) -> str:
    return f"{_inert(search.name)}: {count:,} new {'story' if count == 1 else 'stories'}"


def _entry(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _parts(entries: Sequence[str], room: int) -> Iterator[slice]:
    """Yield the runs of entries that fit in the room. An entry that is too long for it stands alone."""
    start, used = 0, 0
    for end, entry in enumerate(entries):
        size = len(_BETWEEN_ENTRIES + entry)
        if used and used + size > room:
            yield slice(start, end)
            start, used = end, 0
        used += size
    if entries:
        yield slice(start, None)
