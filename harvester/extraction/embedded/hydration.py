"""Find the page's own article in its hydration data, among the others that the data holds."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from harvester.extraction.embedded.rich_text import as_html
from harvester.extraction.embedded.scripts import script_values
from harvester.extraction.kinds.signs import BRIEF, ParsedPage
from harvester.extraction.markup.text import letters, tidy
from harvester.extraction.metadata.address import is_home
from harvester.urls import web_url

_BODY_KEY = re.compile(
    r"(?:article|story|post|main|full|rich|plain|field)?_?"
    r"(?:body|content|text|html|blocks|paragraphs|elements|cards)"
    r"_?(?:body|html|text|raw|json|blocks|elements)?",
    re.I,
)
_TITLE_KEYS = ("headline", "headlines", "title", "name", "seoTitle")
_ADDRESS_KEYS = ("slug", "url", "uri", "path", "link", "canonical_url", "canonicalUrl", "id")
_PAID_KEYS = ("isPremium", "premium", "isPaid", "paid", "isPaywalled", "paywalled", "locked", "isLocked")
_PUBLISHED = r"(?:pub(?:lish(?:ed)?|lication)?_?(?:date|at|time|on)|date_?published)"
_PUBLISHED_KEYS = (re.compile(f"first_?{_PUBLISHED}", re.I), re.compile(_PUBLISHED, re.I))
_MOST_RECORDS = 200_000
_MOST_BODIES = 20
_BODY_DEPTH = 3
_LEAST_PARAGRAPHS = 3
_SHORTEST_SLUG = 6
_LONGEST_TITLE = 300


@dataclass(frozen=True, slots=True)
class HydratedArticle:
    title: str
    html: str


def find_hydrated(page: ParsedPage) -> HydratedArticle | None:
    """Return the longest body among the page's own records."""
    bodies = (
        HydratedArticle(_title(record), as_html(value))
        for record in _own_records(page)
        if not any(record.get(key) is True for key in _PAID_KEYS)
        for value in chain(_bodies(record, _BODY_DEPTH), filter(_is_prose_markup, record.values()))
    )
    longest = max(islice(bodies, _MOST_BODIES), key=lambda body: len(body.html), default=None)
    return longest if longest and len(longest.html) >= BRIEF / 2 else None


def hydrated_dates(page: ParsedPage) -> Iterator[str]:
    """Yield the date of publication on which the page's own records agree. Nothing is read until asked."""
    if is_home(page.url) or not page.headline.is_sentence:  # the record of a site or a section has a date too
        return
    fields = [field for record in _own_records(page) for field in record.items()]
    for name in _PUBLISHED_KEYS:
        dates = {str(value) for key, value in fields if name.fullmatch(key) and type(value) in (str, int)}
        if len(dates) == 1:
            yield dates.pop()


def _own_records(page: ParsedPage) -> Iterator[dict[str, Any]]:
    """Return the records that have the page's headline or the end of its address."""
    headline = letters(page.headline.text or "")
    url = web_url(page.url or page.declared.canonical) or ""
    slug = PurePosixPath(urlsplit(url).path).stem
    records = list(islice(_records(list(script_values(page.tree))), _MOST_RECORDS))
    _fill_in_references(records)
    return (
        record
        for record in records
        if (headline and (letters(_title(record)) == headline or page.headline.text in record.values()))
        or _has_slug(record, slug)
    )


def _records(pending: list[Any]) -> Iterator[dict[str, Any]]:
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            yield value
        elif isinstance(value, str) and len(value) > BRIEF and value.startswith(('{"', '[{"')):
            with suppress(ValueError, RecursionError):  # an API's answer, as it came
                pending.append(json.loads(value))


def _fill_in_references(records: list[dict[str, Any]]) -> None:
    """Give each `{"__ref": "Paragraph:1"}` of Apollo's cache the record that it names."""
    if references := [record for record in records if isinstance(record.get("__ref"), str)]:
        named = {key: value for record in records for key, value in record.items() if isinstance(value, dict)}
        for reference in references:
            reference.update(named.get(reference["__ref"], {}))


def _is_prose_markup(value: Any) -> bool:
    """Return whether a value is a body by its paragraphs, whatever its key is called."""
    return isinstance(value, str) and value.count("</p>") >= _LEAST_PARAGRAPHS


def _bodies(record: dict[str, Any], depth: int) -> Iterator[Any]:
    """Yield the values named as a body in a record, and in those of its parts that have no other title."""
    for key, value in record.items():
        if value and _BODY_KEY.fullmatch(key):
            yield value
        if depth > 1 and isinstance(value, dict) and _title(value) in ("", _title(record)):
            yield from _bodies(value, depth - 1)


def _title(record: dict[str, Any]) -> str:
    """Return a record's title, which may lie a level down: `headlines.basic`, `title.rendered`."""
    for key in _TITLE_KEYS:
        if title := record.get(key):
            choices = title.values() if isinstance(title, dict) else [title]
            return tidy(
                next((text[:_LONGEST_TITLE] for text in choices if text and isinstance(text, str)), "")
            )
    return ""


def _has_slug(record: dict[str, Any], slug: str) -> bool:
    addresses = (record.get(key) for key in _ADDRESS_KEYS) if len(slug) >= _SHORTEST_SLUG else ()
    return any(isinstance(a, str) and a.rstrip("/").rpartition("/")[2] == slug for a in addresses)
