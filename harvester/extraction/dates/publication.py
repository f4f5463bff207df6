"""When the article was published and last changed, and where the page says so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from selectolax.lexbor import LexborHTMLParser, LexborNode

from harvester.extraction.dates.timestamps import read_timestamp
from harvester.extraction.markup.blocks import Block
from harvester.extraction.markup.text import tidy
from harvester.extraction.metadata.credits import Credits
from harvester.extraction.metadata.declared import Declared

_PUBLISHED_META = (
    "article:published_time", "og:article:published_time", "og:published_time", "article:published",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date",
    "published_time", "published_at", "publication_date", "citation_publication_date", "citation_date",
    "cxenseparse:publishtime", "cxenseparse:recs:publishtime", "dc.date.issued", "dcterms.issued",
    "dcterms.created", "dc.date.created",
)  # fmt: skip
_VAGUE_META = ("dcterms.date", "dc.date", "date")
_MODIFIED_META = (
    "article:modified_time",
    "datemodified",
    "og:updated_time",
    "dcterms.modified",
    "dc.date.modified",
)
_UPDATED = re.compile(
    r"updat|modif|edited|aktualis|geändert|mis à jour|actualiz|atualiz|aggiorn|bijgewerkt|обновл|更新|수정",
    re.I,
)
_PUBLISHED_NAME = re.compile("publi(?:sh|cation)|pub.?date|creat(?:ed|ion)|issued")
_SCRIPTED = re.compile(
    rb'"(?:datePublished|(?:first_?)?[pP]ublish(?:ed)?_?(?:[dD]ate|[aA]t|[tT]ime))'
    rb'\\?" ?: ?\\?"([\w :.+-]{10,35})'
)
DATELINE = re.compile(r"(?i)(?:(?:published|posted)(?: on)?:? )?(?:\w+\.? )?\d\d?\W.{0,12}\d{4}$")
_YEAR = re.compile(r"(?:19|20)\d\d|\d\.\d\d\.\d\d")
_DAY_FIRST = {"ca", "da", "de", "el", "es", "fr", "id", "it", "nl", "no", "pl", "pt", "ro", "ru", "tr", "vi"}
_WORD = re.compile(r"[^\W\d_]{2,}")
_URL_DAY = re.compile(r"/((?:19|20)\d\d)(?:/(\d\d?)/(\d\d?)/|[/-](\d\d)[/-](\d\d)(?!\d))")
_EARLIEST = date(1971, 1, 1)  # unset clocks and empty fields give 1970 or the year 1
_CLOCK_SKEW = timedelta(minutes=5)

Candidates = Iterator[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Dated:
    """An ISO 8601 date and the place that gave it."""

    value: str | None = None
    place: str | None = None


def find_dates(
    tree: LexborHTMLParser,
    declared: Declared,
    credits: Credits,
    url: str,
    language: str | None,
    fetched: datetime | None,
) -> tuple[Dated, Dated]:
    """The first believable date of publication, and of the last change."""
    now = (fetched or datetime.now(UTC)).astimezone(UTC)

    def first(candidates: Candidates) -> Dated:
        for text, place in candidates:
            day_first = place == "text" and language in _DAY_FIRST
            if text and (moment := read_timestamp(text, day_first=day_first)) and _is_believable(moment, now):
                return Dated(moment.isoformat(), place)
        return Dated()

    published = first(_published(tree, declared, credits, url))
    if (published.place or "").removeprefix("meta ") in _VAGUE_META:
        # Such a tag may tell of the draft or of the last change. It only adds the time to the day shown.
        shown = first(_shown(credits.above, updates=False))
        if shown.value and shown.value[:10] != (published.value or "")[:10]:
            published = shown
    # Saving an old article again often renews its metadata, while the date under its headline stays.
    dateline = first(_shown(credits.under_headline(DATELINE.match), updates=False))
    if published.value and dateline.value:
        gap = date.fromisoformat(published.value[:10]) - date.fromisoformat(dateline.value[:10])
        published = dateline if gap > timedelta(days=7) else published
    return published, first(_modified(declared, credits))


def _is_believable(moment: date | datetime, now: datetime) -> bool:
    day = moment.date() if isinstance(moment, datetime) else moment
    if isinstance(moment, datetime) and moment.tzinfo:
        return day >= _EARLIEST and moment <= now + _CLOCK_SKEW
    # With no offset, the publisher may be in the earliest time zone.
    return _EARLIEST <= day <= (now + timedelta(hours=14)).date()


def _published(tree: LexborHTMLParser, declared: Declared, credits: Credits, url: str) -> Candidates:
    for article in declared.articles[:2]:
        yield tidy(article.get("datePublished")), "json-ld"
    for name in _PUBLISHED_META:
        yield declared.first(name), f"meta {name}"
    yield tidy(declared.linked("datePublished")), "json-ld"
    yield declared.first("datepublished"), "microdata"
    marked = tree.css('[itemprop~="datePublished"], time[pubdate], time.published, abbr.published')
    if len(marked) == 1:  # more than one are likely those of teasers or comments
        yield _stamp(marked[0]), "microdata"
    yield tidy(declared.linked("dateCreated")), "json-ld"
    for name in _VAGUE_META:
        yield declared.first(name), f"meta {name}"
    yield from _shown(credits.above, updates=False)
    if day := _URL_DAY.search(url):
        yield "-".join(filter(None, day.groups())), "url"
    for name in declared.meta:
        if _PUBLISHED_NAME.search(name):
            yield declared.first(name), "meta"
    # Several dates in the scripts would be those of several articles.
    if len(scripted := set(_SCRIPTED.findall(tree.raw_html))) == 1:
        yield scripted.pop().decode(), "script"
    yield from _shown(credits.below + credits.named_as_date, updates=False)
    # Many outlets label the one date that they show "updated", even on a new article.
    for text, _ in _shown(credits.above + credits.below, updates=True):
        yield text, "update line"


def _modified(declared: Declared, credits: Credits) -> Candidates:
    yield tidy(declared.linked("dateModified")), "json-ld"
    for name in _MODIFIED_META:
        yield declared.first(name), f"meta {name}"
    yield from _shown(credits.above + credits.below, updates=True)


def _shown(lines: list[Block], *, updates: bool) -> Candidates:
    """The dates in the credit lines: those that follow a word such as "updated", or those that do not."""
    for line in lines:
        update = _UPDATED.search(line.text)
        cut = update.start() if update else len(line.text)
        text = line.text[cut:] if updates else line.text[:cut]
        if not text or (not updates and update and not any(map(str.isdigit, text))):
            continue
        if times := _time_elements(line):
            yield _stamp(times[-1 if updates else 0]), "time element"
        # A date in a sentence is that of an event.
        is_sentence = text.endswith(".") and not text.lower().endswith("m.")
        if _YEAR.search(text) and len(_WORD.findall(text)) <= (4 if is_sentence else 12):
            yield text, "text"


def _time_elements(line: Block) -> list[LexborNode]:
    """Those of a line's small box. In a large box, those whose text the line shows."""
    times = line.box.node.css("time[datetime]")
    if line.box.end - line.box.start <= 3:
        return times
    return [time for time in times[:2] if (shown := tidy(time.text())) and shown in line.text]


def _stamp(node: LexborNode) -> str:
    attributes = node.attributes
    return tidy(
        attributes.get("datetime") or attributes.get("content") or attributes.get("title") or node.text()
    )
