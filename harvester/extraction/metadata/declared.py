"""What a page says of itself to machines: meta tags, links and JSON-LD."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from harvester.extraction.markup.text import letters, tidy

_ARTICLE_TYPE = re.compile(r"article|(?<!job)posting|report|review$|recipe", re.I)
_PAGE_TYPE = re.compile(r"page$", re.I)
_MOST_DESCRIPTIONS = 3  # plugins each add their own of one article
_LANGUAGE_META = ("content-language", "og:locale")
_HOST = re.compile(r"https?://(?:www\d?\.)?([^/:]+)")


def listed(value: Any) -> list[Any]:
    """Return a JSON-LD value as a list. Publishers give one value or several, at their whim."""
    return value if isinstance(value, list) else [] if value is None else [value]


def types_of(thing: dict[str, Any]) -> list[str]:
    return [name for name in listed(thing.get("@type")) if isinstance(name, str)]


@dataclass(slots=True)
class Declared:
    """Meta values by lower-case name, and the JSON-LD things."""

    meta: dict[str, list[str]] = field(default_factory=dict)
    canonical: str = ""
    base: str = ""
    language: str = ""
    page_title: str = ""
    things: list[dict[str, Any]] = field(default_factory=list)
    articles: list[dict[str, Any]] = field(default_factory=list)
    pages: list[dict[str, Any]] = field(default_factory=list)
    site_names: set[str] = field(default_factory=set)

    @property
    def claims_article(self) -> bool:
        """Return whether the metadata describes one article, not many or none."""
        return 0 < len(self.articles) <= _MOST_DESCRIPTIONS or "article:published_time" in self.meta

    @property
    def shared_as(self) -> str:
        """Return the Open Graph type. Many templates give every page the same one."""
        return self.first("og:type").lower()

    @property
    def is_paid(self) -> bool:
        """Return whether the page is marked as paid. Many sites say so and serve the whole text."""
        is_not_free = self.linked("isAccessibleForFree") in (False, "false", "False", "FALSE")
        return is_not_free or self.first("article:content_tier") == "locked"

    @property
    def is_live_blog(self) -> bool:
        return any("LiveBlogPosting" in types_of(article) for article in self.articles)

    def first(self, *names: str) -> str:
        """Return the value of the first of these meta tags that the page has."""
        return next((tidy(self.meta[name][0]) for name in names if name in self.meta), "")

    def linked(self, key: str) -> Any:
        """Return a JSON-LD property of the article, else of the page."""
        things = self.articles[:2] + self.pages[:1]
        return next((thing[key] for thing in things if thing.get(key) not in (None, "", [])), None)

    def is_site(self, name: str) -> bool:
        """Return whether `name` is the outlet's own."""
        return letters(name) in self.site_names


def read_declared(tree: LexborHTMLParser, url: str) -> Declared:
    """Return the declarations of the page served at `url`."""
    declared = Declared()
    for node in tree.css('meta, base[href], link[rel~="canonical" i], script[type*="ld+json" i], title'):
        if node.tag == "meta":
            attributes = node.attributes
            if content := attributes.get("content"):
                for name in {attributes.get(key) for key in ("property", "name", "itemprop", "http-equiv")}:
                    if name:
                        declared.meta.setdefault(name.lower(), []).append(content)
        elif node.tag == "link":
            declared.canonical = declared.canonical or (node.attrs.get("href") or "").strip()
        elif node.tag == "base":
            declared.base = declared.base or node.attrs.get("href") or ""
        elif node.tag == "title":
            if not declared.page_title and node.parent and node.parent.tag in ("head", "body"):
                declared.page_title = tidy(node.text())
        else:
            declared.things += _things(node.text())
    for thing in declared.things:
        if any(map(_ARTICLE_TYPE.search, types_of(thing))):
            declared.articles.append(thing)
        elif any(map(_PAGE_TYPE.search, types_of(thing))):
            declared.pages.append(thing)
    declared.language = (tree.root and tree.root.attrs.get("lang")) or declared.first(*_LANGUAGE_META)
    declared.site_names = _site_names(declared, url or declared.canonical)
    return declared


def _site_names(declared: Declared, url: str) -> set[str]:
    publishers = [thing for thing in listed(declared.linked("publisher")) if isinstance(thing, dict)]
    names = [declared.first("og:site_name"), *(tidy(thing.get("name")) for thing in publishers[:1])]
    if host := _HOST.match(url):
        names += [host[1], host[1].partition(".")[0]]
    return {letters(name) for name in names} - {""}


def _things(script: str) -> Iterator[dict[str, Any]]:
    # Publishers wrap the JSON in comments and CDATA, and leave raw newlines in its strings.
    start = re.search(r"\{|\[\s*\{", script)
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
