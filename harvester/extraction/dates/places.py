"""The places where a page gives its dates, in order of preference. Each gives a text and its place."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from harvester.extraction.dates.numerals import CHINESE_DATE
from harvester.extraction.markup.blocks import Block
from harvester.extraction.markup.text import tidy
from harvester.extraction.metadata.credits import SMALL_BOX, Credits
from harvester.extraction.metadata.declared import Declared

_PUBLISHED_META = (
    "article:published_time", "og:article:published_time", "og:published_time", "article:published",
    "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date", "publish_date",
    "published_time", "published_at", "publication_date", "citation_publication_date", "citation_date",
    "cxenseparse:publishtime", "cxenseparse:recs:publishtime", "dc.date.issued", "dcterms.issued",
    "dcterms.created", "dc.date.created",
)  # fmt: skip
VAGUE_META = ("dcterms.date", "dc.date", "date")
_MODIFIED_META = (
    "article:modified_time", "datemodified", "og:updated_time", "dcterms.modified", "dc.date.modified",
)  # fmt: skip
_UPDATED = re.compile(
    "updat|modif|edited|aktualis|aktualiz|geändert|mise? à jour|actualiz|atualiz|aggiorn|bijgewerkt|uppdat"
    "|oppdat|opdat|päivit|güncel|ažurir|frissít|diperbarui|cập nhật|обновл|оновл|ενημέρωση|تحديث|עודכן"
    "|अपडेट|আপডেট|อัปเดต|更新|수정",
    re.I,
)
_PUBLISHED_NAME = re.compile("publi(?:sh|cation)|pub.?date|creat(?:ed|ion)|issued")
_SCRIPTED = re.compile(
    rb'"(?:datePublished|(?:first_?)?[pP]ublish(?:ed)?_?(?:[dD]ate|[aA]t|[tT]ime))'
    rb'\\?" ?: ?\\?"([\w :.+-]{10,35})'
)
_PUBLISHED_LABEL = re.compile(
    r"(?:first |originally )?(?:published|posted)|(?:veröffentlicht|publiziert|erstellt|erschienen)|publié"
    r"|publicad[oa]|pubblicato|gepubliceerd|opublikowano|опубликовано|(?:date|datum|fecha) ?:",
    re.I,
)
# 2024/3/9/, 2024-03-09, 2024/mar/09/ and 20240309/
_URL_DAY = re.compile(
    r"/((?:19|20)\d\d)(?:/(\d\d?|[a-z]{3})/(\d\d?)/|[/-](\d\d)[/-](\d\d)(?!\d)|([01]\d)([0-3]\d)/)"
)
# Where an element keeps the date that a script shows as "3 hours ago", or that nothing shows.
_STAMPS = ("datetime", "data-timestamp", "data-published", "data-date", "publishdate")
_STAMPED = ", ".join(f"[{name}]" for name in _STAMPS) + ', [class*="date" i][title]'
_TWO_NUMBERS = re.compile(r"\d\D+\d")
_WORD = re.compile(r"(?:^|\s)[^\w\s]*[^\W\d_][^\s\d]")
_LINE_WORDS, _SENTENCE_WORDS = 12, 4  # a date in a longer sentence is that of an event

Candidates = Iterator[tuple[str, str]]


def published(
    tree: LexborHTMLParser, declared: Declared, credits: Credits, url: str, hydrated: Iterable[str]
) -> Candidates:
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
    for name in VAGUE_META:
        yield declared.first(name), f"meta {name}"
    yield from shown(credits.above, updates=False)
    if day := _URL_DAY.search(url):
        yield "-".join(filter(None, day.groups())), "url"
    for name in declared.meta:
        if _PUBLISHED_NAME.search(name):
            yield declared.first(name), "meta"
    # Several dates in the scripts would be those of several articles.
    if len(scripted := set(_SCRIPTED.findall(tree.raw_html))) == 1:
        yield scripted.pop().decode(), "script"
    yield from shown(credits.below + credits.named_as_date, updates=False)
    yield from shown(credits.only_line(_PUBLISHED_LABEL.match), updates=False)
    if len(stamps := set(map(_stamp, credits.own_elements(_STAMPED)))) == 1:
        yield stamps.pop(), "time element"
    for text in hydrated:
        yield text, "script"
    # Many outlets label the one date that they show "updated", even on a new article.
    for text, _ in shown(credits.above + credits.below, updates=True):
        yield text, "update line"


def modified(declared: Declared, credits: Credits) -> Candidates:
    yield tidy(declared.linked("dateModified")), "json-ld"
    for name in _MODIFIED_META:
        yield declared.first(name), f"meta {name}"
    yield from shown(credits.above + credits.below, updates=True)


def shown(lines: list[Block], *, updates: bool) -> Candidates:
    """Yield the dates in credit lines: those that follow a word such as "updated", or those that do not."""
    for line in lines:
        update = _UPDATED.search(line.text)
        cut = update.start() if update else len(line.text)
        text = line.text[cut:] if updates else line.text[:cut]
        if not text or (not updates and update and not any(map(str.isnumeric, text))):
            continue
        if times := _time_elements(line):
            yield _stamp(times[-1 if updates else 0]), "time element"
        if (_TWO_NUMBERS.search(text) or _is_chinese_date(text)) and not _is_prose(text):
            yield text, "text"


def _is_chinese_date(text: str) -> bool:
    """Return whether a line has a date in Chinese numerals, and is no sentence about an event."""
    return bool(CHINESE_DATE.search(text)) and not re.search("[，、。]", text)


def _is_prose(text: str) -> bool:
    # A stop also ends "p.m.", the Russian "г." and a Croatian year.
    is_sentence = text.endswith((".", "।")) and not text.lower().endswith("m.")
    return len(_WORD.findall(text)) > (_SENTENCE_WORDS if is_sentence else _LINE_WORDS)


def _time_elements(line: Block) -> list[LexborNode]:
    """Return the <time> elements of a line's small box; of a large box, those whose text the line shows."""
    times = line.box.node.css("time[datetime]")
    if line.box.length <= SMALL_BOX:
        return times
    return [time for time in times[:2] if (text := tidy(time.text())) and text in line.text]


def _stamp(node: LexborNode) -> str:
    attributes = node.attributes
    return tidy(next(filter(None, map(attributes.get, (*_STAMPS, "content", "title"))), None) or node.text())
