"""The wording of alerts."""

import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote, urlsplit

from newswinnow import inputs
from newswinnow.alerts.checking import NewsItem
from newswinnow.alerts.sending import Message
from newswinnow.alerts.store.happenings import TopicKind
from newswinnow.alerts.store.search_records import SavedSearch
from newswinnow.alerts.store.trouble_records import SourceTrouble
from newswinnow.articles.scores import format_score
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.storage.keys import digest

SOURCES_LISTED = 20  # in one warning; the page of sources has the rest
_NOTES_LISTED = 3  # many checkers may have rated one claim
_LONGEST_LINE = 300
_LONGEST_COUNT = 40  # what a title adds to the search's name
_NOUNS = {
    TopicKind.STORY: ("new story", "new stories"),
    TopicKind.REMOVAL: ("page removed", "pages removed"),
    TopicKind.CLAIM: ("repeat of a claim", "repeats of claims"),
}
_BETWEEN_ENTRIES = "\n\n"
# Chats act on `@all`, `<a link>` and `[a](link)` even in plain text. A zero-width space disarms them.
_ACTIVE = re.compile(r"@|<|\](?=\()")


def of_alerts(
    search: SavedSearch, items: Sequence[NewsItem], public_url: str | None, room: int
) -> Iterator[tuple[Message, Sequence[NewsItem]]]:
    """Yield as many messages of `room` characters as it takes to name every item, each with its items."""
    entries = [_entry(*map(_inert, _lines(item)), _link(public_url, item.article)) for item in items]
    for part in _parts(entries, room - len(_inert(search.name)) - _LONGEST_COUNT):
        alerts = [alert for item in items[part] for alert in item.alerts]
        identity = digest(search.created_at.isoformat(), *sorted(str(alert.id) for alert in alerts))
        listed = tuple({"id": alert.id, "article_id": alert.article_id} for alert in alerts)
        body = _BETWEEN_ENTRIES.join(entries[part])
        yield Message(identity, _title(search, items[part]), body, listed), items[part]


def unquoted(rejected: Message, item: NewsItem, public_url: str | None) -> Message:
    """Return the message of one item again, with none of its publisher's words or addresses."""
    number = item.article.id
    words = f"The message that named article {number} was rejected, so this one leaves out its headline."
    return replace(rejected, body=_entry(words, _page(public_url, f"articles/{number}")))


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
        "" if article.score is None else f"review priority {format_score(article.score)}",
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


def _lines(item: NewsItem) -> list[str]:
    spread = f"Now in {item.reach.outlets:,} outlets." if item.reach else ""
    return [item.article.title or "(no headline)", byline(item.article), spread, *item.notes[:_NOTES_LISTED]]


def _title(search: SavedSearch, items: Sequence[NewsItem]) -> str:
    kinds = {alert.kind for item in items for alert in item.alerts}
    one, many = _NOUNS[kinds.pop()] if len(kinds) == 1 else ("alert", "alerts")
    return f"{_inert(search.name)}: {len(items):,} {one if len(items) == 1 else many}"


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
