"""What a page says of itself to machines: meta tags, links and JSON-LD."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser

_STORY_TYPE = re.compile(r"article|posting|report|review$|recipe|blog$", re.I)
_PAGE_TYPE = re.compile(r"page$", re.I)
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufeff]")
_LONGEST_VALUE = 2000


def tidy(value: object) -> str:
    """A declared value as one line of plain text; empty if it is not text."""
    if not isinstance(value, str):
        return ""
    return " ".join(_UNSTORABLE.sub("", unescape(value[:_LONGEST_VALUE])).split())


def listed(value: Any) -> list[Any]:
    """JSON-LD gives one value or a list of them, at the publisher's whim."""
    return value if isinstance(value, list) else [] if value is None else [value]


def types_of(thing: dict[str, Any]) -> list[str]:
    return [name for name in listed(thing.get("@type")) if isinstance(name, str)]


@dataclass(slots=True)
class Declared:
    """Meta values by lower-case name, and the JSON-LD things."""

    meta: dict[str, list[str]] = field(default_factory=dict)
    canonical: str = ""
    page_title: str = ""
    things: list[dict[str, Any]] = field(default_factory=list)
    stories: list[dict[str, Any]] = field(default_factory=list)
    pages: list[dict[str, Any]] = field(default_factory=list)

    def first(self, *names: str) -> str:
        """The value of the first of these meta tags that the page has."""
        return next((tidy(self.meta[name][0]) for name in names if name in self.meta), "")

    def linked(self, key: str) -> Any:
        """A JSON-LD property of the story, else of the page."""
        return next((thing[key] for thing in self.stories[:2] + self.pages[:1] if thing.get(key)), None)

    def site_names(self) -> list[str]:
        publishers = [thing for thing in listed(self.linked("publisher")) if isinstance(thing, dict)]
        names = [self.first("og:site_name"), *(tidy(thing.get("name")) for thing in publishers[:1])]
        return [name for name in names if name]


def read_declared(tree: LexborHTMLParser) -> Declared:
    declared = Declared()
    for node in tree.css('meta, link[rel~="canonical" i], script[type*="ld+json" i], head title'):
        if node.tag == "meta":
            attributes = node.attributes
            if content := attributes.get("content"):
                for name in {attributes.get(key) for key in ("property", "name", "itemprop", "http-equiv")}:
                    if name:
                        declared.meta.setdefault(name.lower(), []).append(content)
        elif node.tag == "link":
            declared.canonical = declared.canonical or (node.attrs.get("href") or "").strip()
        elif node.tag == "title":
            declared.page_title = declared.page_title or tidy(node.text())
        else:
            declared.things += _things(node.text())
    for thing in declared.things:
        if any(map(_STORY_TYPE.search, types_of(thing))):
            declared.stories.append(thing)
        elif any(map(_PAGE_TYPE.search, types_of(thing))):
            declared.pages.append(thing)
    return declared


def _things(script: str) -> Iterator[dict[str, Any]]:
    # Publishers wrap the JSON in comments and CDATA, and leave raw newlines in its strings.
    start = re.search(r'\{|\[\s*\{', script)
    try:
        pending = [json.JSONDecoder(strict=False).raw_decode(script, start.start())[0]] if start else []
    except (ValueError, RecursionError):
        return
    for value in pending:
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            yield value
            pending += [value.get("@graph"), value.get("mainEntity")]
