"""When the story was published and last changed, and where the page says so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from harvester.extraction.blocks import Block
from harvester.extraction.declared import Declared, tidy
from harvester.extraction.timestamps import read_timestamp
from selectolax.lexbor import LexborHTMLParser

_PUBLISHED_META = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished", "article:published",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date", "published_time",
    "publication_date", "citation_publication_date", "citation_date", "cxenseparse:publishtime", "cxenseparse:recs:publishtime",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date.created", "dcterms.date", "dc.date", "date",
)  # fmt: skip
_MODIFIED_META = ("article:modified_time", "datemodified", "og:updated_time", "dcterms.modified", "dc.date.modified")
_UPDATED = re.compile(r"updat|modif|aktualis|geändert|mis à jour|actualiz|atualiz|aggiorn|bijgewerkt|обновл|更新|수정", re.I)
_URL_DAY = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)(?!\d)")
_EARLIEST = date(1990, 1, 1)


@dataclass(frozen=True, slots=True)
class Dated:
    """An ISO 8601 date and the place that gave it."""

    value: str | None = None
    place: str | None = None


def find_dates(tree: LexborHTMLParser, declared: Declared, credits: list[Block], url: str, fetched: datetime | None) -> tuple[Dated, Dated]:
    """The first believable date of publication, and of the last change."""
    now = (fetched or datetime.now(UTC)).astimezone(UTC)
    return (_first(_published(tree, declared, credits, url), now), _first(_modified(declared), now))


def _first(candidates, now):
    for text, place in candidates:
        if (moment := read_timestamp(text)) and _believable(moment, now):
            return Dated(moment.isoformat(), place)
    return Dated()


def _believable(moment, now):
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.date() >= _EARLIEST and moment <= now + timedelta(minutes=10)
    day = moment.date() if isinstance(moment, datetime) else moment
    return _EARLIEST <= day <= (now + timedelta(hours=14)).date()


def _published(tree, declared, credits, url):
    for story in declared.stories[:2]:
        yield tidy(story.get("datePublished")), "json-ld"
    for name in _PUBLISHED_META:
        if name in declared.meta:
            yield declared.first(name), f"meta {name}"
    yield tidy(declared.linked("datePublished")), "json-ld"
    yield tidy(declared.linked("dateCreated")), "json-ld"
    if node := tree.css_first('[itemprop~="datePublished"], time[pubdate], time.published, abbr.published'):
        yield node.attrs.get("datetime") or node.attrs.get("content") or node.attrs.get("title") or tidy(node.text()), "microdata"
    for block in credits:
        if block.box.end - block.box.start < 8:
            for node in block.box.node.css("time[datetime]")[:1]:
                yield node.attrs.get("datetime") or "", "time element"
        yield block.text, "text"
    if day := _URL_DAY.search(url):
        yield "-".join(day.groups()), "url"


def _modified(declared):
    yield tidy(declared.linked("dateModified")), "json-ld"
    for name in _MODIFIED_META:
        if name in declared.meta:
            yield declared.first(name), f"meta {name}"
