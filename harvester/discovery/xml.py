"""One streaming pass over RSS, Atom, RDF or a sitemap, well-formed or not."""

import html
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from harvester.failure import Failure
from harvester.limits import MAX_LISTING_ENTRIES, MAX_XML_DEPTH
from harvester.results import Outcome
from harvester.urls import web_url

_ROOT = re.compile(
    r"<(?:[\w-]{1,30}:)?(rss|feed|RDF|urlset|sitemapindex)[\s>/]|<(?i:html|body|!doctype html)"
)
_PROLOG = 64 << 10
_CHUNK = 64 << 10
_RECORDS = {"urlset": ("url",), "sitemapindex": ("sitemap",)}
_FEED_RECORDS = ("item", "entry")
_LINKS = ("origLink", "link", "loc", "about", "guid", "id", "text")
_DATES = ("publication_date", "pubDate", "pubdate", "published", "issued", "date", "lastmod", "updated")
_WANTED = {*_LINKS, *_DATES, "title"}
_NESTED = {"image", "video", "source", "author", "textInput", "textinput", "content", "description"}
_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"

# The parser is shown no ampersand. So no entity can expand, and the bare `&` of many feeds breaks nothing.
_AMPERSAND = "\ue000"
_REFERENCE = re.compile(r"&#?\w{1,30};")
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")


class Record(NamedTuple):
    link: str
    date: str


@dataclass(slots=True)
class Document:
    """What a feed or sitemap says, as it spells it."""

    root: str
    records: list[Record] = field(default_factory=list)
    title: str = ""
    home: str = ""


def read_xml(text: str, url: str) -> Document | None:
    """Starts at the root element, so a DTD, or the stray output of a script before it, is never read."""
    root = _ROOT.search(text, 0, _PROLOG)
    if not root or not root[1]:
        return None
    reader = _Reader(root[1], url)
    parser = etree.XMLParser(target=reader, recover=True, huge_tree=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):  # keep what came before the damage
        for start in range(root.start(), len(text), _CHUNK):
            chunk = text[start : start + _CHUNK].replace("&", _AMPERSAND)
            parser.feed(chunk.encode(errors="replace").translate(None, _CONTROLS))
            if len(reader.document.records) > MAX_LISTING_ENTRIES:
                break
        parser.close()
    return reader.finish()


class _Reader:
    """An lxml parser target. It builds no tree, so memory grows only with the entries."""

    def __init__(self, root: str, url: str) -> None:
        self.document = Document(root)
        self._url = url
        self._record_names = _RECORDS.get(root, _FEED_RECORDS)
        self._open: list[tuple[str, str]] = [("", "")]  # each open element, with its xml:base
        self._channel: dict[str, str] = {}
        self._fields = self._channel
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_XML_DEPTH:
            raise Failure(Outcome.TOO_DEEP, f"{self._url} nests more than {MAX_XML_DEPTH:,} elements deep.")
        name = tag.rpartition("}")[2].rpartition(":")[2]
        base = self._open[-1][1]
        if _BASE in attributes:
            base = web_url(_unescaped(attributes[_BASE]), base or self._url) or base
        if name in self._record_names:
            self._end_record()  # unclosed markup in the last one may have left it open
            self._fields = {}
            self._keep("about", attributes.get(_ABOUT, ""), base)
        elif name == "link" and attributes.get("rel", "alternate") == "alternate":
            self._keep(name, attributes.get("href", ""), base)
        elif name == "guid" and attributes.get("isPermaLink") == "false":
            name = "opaque"
        self._open.append((name, base))
        self._text.clear()

    def data(self, text: str) -> None:
        if self._open[-1][0] in _WANTED or self._open[-1][0] in self._record_names:
            self._text.append(text)

    def end(self, tag: str) -> None:
        name, base = self._open.pop()
        if name in self._record_names:
            self._keep("text", "".join(self._text), base)  # some indexes leave <loc> out
            self._end_record()
        elif name in _WANTED:
            self._keep(name, "".join(self._text), base)
        self._text.clear()

    def close(self) -> None:
        """lxml asks a target for this."""

    def finish(self) -> Document:
        self._end_record()
        self.document.title = self._channel.get("title", "")
        self.document.home = self._channel.get("link", "")
        return self.document

    def _keep(self, name: str, value: str, base: str) -> None:
        if name in self._fields or self._open[-1][0] in _NESTED or not (value := _unescaped(value).strip()):
            return
        if name in ("about", "guid", "id", "text") and not value.startswith(("http://", "https://")):
            return
        self._fields[name] = (web_url(value, base) or value) if base and name in _LINKS else value

    def _end_record(self) -> None:
        fields, self._fields = self._fields, self._channel
        if fields is not self._channel and (link := next(filter(None, map(fields.get, _LINKS)), None)):
            self.document.records.append(Record(link, next(filter(None, map(fields.get, _DATES)), "")))


def _unescaped(text: str) -> str:
    if _AMPERSAND not in text:
        return text
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text.replace(_AMPERSAND, "&"))
