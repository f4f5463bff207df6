"""One pass over the tags of RSS, Atom, RDF or a sitemap.

Feeds are often not well-formed, and an XML parser, even a recovering one, drops the links after the damage.
This reader builds no tree and knows no DTD, so no entity can expand.
"""

import html
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from harvester.errors import PageTooDeep, PageTooLarge
from harvester.limits import MAX_FEED_ENTRIES, MAX_FEED_PARTS, MAX_XML_DEPTH
from harvester.urls import MAX_URL_LENGTH, web_url

_ROOT = re.compile(
    r"<(?:[\w-]{1,30}:)?(rss|feed|RDF|urlset|sitemapindex)[\s>/]|<(?i:html|body|!doctype html)"
)
_PROLOG = 64 << 10
_MAX_PIECES = 100  # of text and CDATA in one value
_MARKUP = re.compile(
    r"<(?:(?P<closing>/?)(?P<tag>[\w:.-]++)"
    r"""(?P<attributes>(?:[^<>=]++|=\s*+(?:"[^"<]*+"|'[^'<]*+')?+)*+)>"""
    r"|!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)|!--.*?(?:-->|\Z))",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s([\w:]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_REFERENCE = re.compile(r"&#?\w{1,30};")  # with its semicolon: `&copy=1` in a link is no character

_RECORDS = {"urlset": ("url",), "sitemapindex": ("sitemap",)}
_FEED_RECORDS = ("item", "entry")
# Best first. Some indexes leave <loc> out, and have the address in <sitemap> itself.
_LINKS = ("loc", "origLink", "link", "href", "about", "guid", "id", "sitemap")
_MAY_BE_NO_LINK = ("about", "guid", "id", "sitemap")
_DATES = ("publication_date", "pubDate", "pubdate", "published", "issued", "date", "lastmod", "updated")
_AUTHORS = ("creator", "name", "author")
_CONTENTS = ("encoded", "content", "full-text", "fulltext", "body")
_SUMMARIES = ("description", "summary")
_WANTED = {*_LINKS, *_DATES, *_AUTHORS, "title", "language"}
_OF_OTHER_THINGS = ("image", "video", "source", "textInput", "contributor", "publication", "category")
_SKIPPED = {*_CONTENTS, *_SUMMARIES, *_OF_OTHER_THINGS}
_OF_AN_ATTACHMENT = ("media:", "itunes:")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


class RawEntry(NamedTuple):
    link: str
    date: str = ""
    id: str = ""
    title: str = ""
    author: str = ""
    content: str = ""  # HTML
    summary: str = ""  # HTML
    markup: str = ""  # the whole entry as it stands in the feed, if it has a text


@dataclass(slots=True)
class RawFeed:
    """What a feed or sitemap says, as it spells it."""

    root: str
    records: list[RawEntry] = field(default_factory=list)
    title: str = ""
    home: str = ""
    language: str = ""


def read_xml(text: str, url: str) -> RawFeed | None:
    """Return the feed, or None unless a known root element comes before any of HTML's."""
    root = _ROOT.search(text, 0, _PROLOG)
    if not root or not root[1]:
        return None
    reader = _TagReader(root[1], url, text)
    position = root.start()
    for count, markup in enumerate(_MARKUP.finditer(text, position)):
        if count > MAX_FEED_PARTS:
            raise PageTooLarge(f"{url} has more than {MAX_FEED_PARTS:,} tags.")
        if len(reader.records) > MAX_FEED_ENTRIES:
            break
        closing, tag, attributes, cdata = markup.groups()
        if reader.text is not None and len(reader.text) < _MAX_PIECES:
            reader.text += (text[position : markup.start()], cdata or "")
        position = markup.end()
        if closing:
            reader.end(tag, markup.start(), position)
        elif tag:
            reader.start(tag, attributes, markup.start(), position)
    reader.end_record(position)
    home = reader.channel.get("link") or reader.channel.get("href", "")
    return RawFeed(
        root[1], reader.records, reader.channel.get("title", ""), home, reader.channel.get("language", "")
    )


class _TagReader:
    def __init__(self, root: str, url: str, document: str) -> None:
        self.records: list[RawEntry] = []
        self.channel: dict[str, str] = {}
        self.text: list[str] | None = None  # gathered only inside an element that is wanted
        self._url, self._document = url, document
        self._record_names = _RECORDS.get(root, _FEED_RECORDS)
        self._fields = self.channel
        self._open: list[str] = []
        self._bases = [""]  # the xml:base outside the root and in each open element
        self._record_from = 0
        self._skipped_from = 0  # where the inside of the open element starts, if its tags are not read

    def start(self, tag: str, raw_attributes: str, begins: int, ends: int) -> None:
        if self._skipped_from:
            return
        if len(self._open) >= MAX_XML_DEPTH:
            raise PageTooDeep(f"{self._url} nests more than {MAX_XML_DEPTH} elements deep.")
        name = tag.rpartition(":")[2]
        given = _attributes(raw_attributes) if raw_attributes else {}
        base = self._bases[-1]
        if "xml:base" in given:
            base = web_url(_unescaped(given["xml:base"]), base or self._url) or base
        if "xml:lang" in given:
            self.channel.setdefault("language", given["xml:lang"])
        if name in self._record_names:
            self.end_record(begins)
            self._fields, self._record_from = {}, begins
            self._keep("about", given.get("rdf:about", ""), base)
        elif (
            name == "link"
            and given.get("rel", "alternate") == "alternate"
            and "html" in given.get("type", "html")
        ):
            self._keep("href", given.get("href", ""), base)
        if not raw_attributes.endswith("/"):
            self._open.append(tag)
            self._bases.append(base)
            is_markup = name in _SKIPPED or (name == "title" and "html" in given.get("type", ""))
            self._skipped_from = ends if is_markup else 0
            is_wanted = name in _WANTED and not is_markup and not tag.startswith("media:")
            self.text = [] if is_wanted else None
            if given.get("isPermaLink") == "false":
                self._fields["opaque"] = "guid"

    def end(self, tag: str, begins: int, ends: int) -> None:
        """Close the element, and whatever was left open in it. An end tag that matches none is ignored."""
        if tag not in reversed(self._open):
            return
        while self._open.pop() != tag:
            self._bases.pop()
        name, base = tag.rpartition(":")[2], self._bases.pop()
        if self.text:
            self._keep(name, "".join(self.text), base)
        elif self._skipped_from and not tag.startswith(_OF_AN_ATTACHMENT):
            inside = self._document[self._skipped_from : begins]
            if name in _SKIPPED:
                self._fields.setdefault(name, inside)
            elif name == "title":
                self._keep(name, _TAG.sub("", _html(inside)), base)
        if name in self._record_names:
            self.end_record(ends)
        self.text, self._skipped_from = None, 0

    def end_record(self, position: int) -> None:
        fields, self._fields = self._fields, self.channel
        if fields is self.channel:
            return
        link, date = _first(fields, _LINKS), _first(fields, _DATES)
        if len(fields) <= bool(link) + bool(date):  # as in most sitemaps
            self.records.append(RawEntry(link, date))
            return
        said = (fields.get("identifier", ""), fields.get("title", ""), _first(fields, _AUTHORS))
        content, summary = _html(_first(fields, _CONTENTS)), _html(_first(fields, _SUMMARIES))
        markup = self._document[self._record_from : position] if content or summary else ""
        self.records.append(RawEntry(link, date, *said, content, summary, markup))

    def _keep(self, name: str, value: str, base: str) -> None:
        value = value.strip()
        if not value or name in self._fields or len(value) > 2 * MAX_URL_LENGTH:
            return
        is_address = value.startswith(("http://", "https://")) and self._fields.get("opaque") != name
        if name in _MAY_BE_NO_LINK and not is_address:
            name = "identifier"
        value = _unescaped(value)
        self._fields[name] = (web_url(value, base) or value) if base and name in _LINKS else value


def _first(fields: dict[str, str], names: tuple[str, ...]) -> str:
    return next(filter(None, map(fields.get, names)), "")


def _html(inside: str) -> str:
    """Return the HTML in an element, where it may stand as CDATA, escaped, or as child elements."""
    pieces = _CDATA.split(inside.strip())
    pieces[::2] = [piece if "<" in piece else _unescaped(piece) for piece in pieces[::2]]
    return "".join(pieces).strip()


def _attributes(raw: str) -> dict[str, str]:
    return {name: double or single for name, double, single in _ATTRIBUTE.findall(raw, 0, _PROLOG)}


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text) if "&" in text else text
