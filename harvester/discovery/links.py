"""What a front or section page links to: feeds, articles and other sections."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from harvester.confinement import confined
from harvester.discovery.feeds import outlet_name
from harvester.extraction import phrases
from harvester.extraction.markup.parsing import parse
from harvester.extraction.markup.text import size_of
from harvester.limits import MAX_PAGE_LINKS, PAGE_CPU_SECONDS
from harvester.urls import clean_url, host_of, same_site, web_url

_MAX_ANCHORS = 5000
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json")
_FEED_ADDRESS = re.compile(r"//(?:feeds?|rss)\d?\.|[/.=](?:feeds?|rss2?|atom)(?:\.xml|\.json|\.php)?(?:/|$)")
_COMMENTS = re.compile(r"[/=]comments?\b")
_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|pdf|zip|mp[34]|css|js|xml|json|rss|ics|docx?|xlsx?)$")
_NOT_NEWS = re.compile(
    r"/(?:tags?|authors?|profiles?|search|log-?in|sign-?(?:in|up)|register|account|subscribe|subscriptions?"
    r"|newsletters?|about(?:-us)?|contact(?:-us)?|privacy(?:-policy)?|terms(?:-of-\w+|-and-conditions)?"
    r"|cookies?(?:-policy)?|advertise|careers|imprint|impressum|help|faq|shop|cart|share|wp-admin|wp-login"
    r"|accessibility|donate|e-?paper|join|my-?account|sitemap|cdn-cgi"
    r"|page/\d+)(?:/|\.\w+$|$)|^/\d{4}(?:/\d\d?){0,2}/?$"
)
_OF_A_SECTION = re.compile(r"/(?:category|categories|sections?|topics?)/[^/]+/?$")
_OF_AN_ARTICLE = re.compile(
    r"/(?:19|20)\d\d/\d\d?/.*[^\d/]|\d{5}|(?:[^\W_]+[-_]){3}[^/]+/?$|[?&](?:p|\w*id)=\d"
)
_HEADLINE_CHARACTERS = 25
_NONE, _FAINT, _CLEAR = range(3)


@dataclass(slots=True)
class PageLinks:
    name: str | None = None
    feeds: list[str] = field(default_factory=list)  # named in the head
    likely_feeds: list[str] = field(default_factory=list)  # ordinary links that look like one
    articles: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # what may be articles, if no link looks like one
    sections: list[str] = field(default_factory=list)


@confined(PAGE_CPU_SECONDS)
def read_links(html: bytes, content_type: str | None, page_url: str) -> PageLinks:
    tree = parse(html, content_type)
    base = web_url(_attribute(tree.css_first("base[href]"), "href"), page_url) or page_url
    name = _attribute(tree.css_first('meta[property="og:site_name"]'), "content")
    found = PageLinks(outlet_name(name))
    for node in tree.css('link[rel~="alternate" i][href]'):
        url = web_url(_attribute(node, "href"), base)
        if url and _attribute(node, "type").lower().startswith(_FEED_TYPES) and not _COMMENTS.search(url):
            found.feeds.append(url)

    in_menus = {node.mem_id for node in tree.css("nav a, footer a")}
    headlines = {node.mem_id for node in tree.css(":is(h1, h2, h3, h4, article) a")} - in_menus
    signs: dict[str, int] = {}
    for node in tree.css("a[href]")[:_MAX_ANCHORS]:
        if not (url := web_url(clean_url(_attribute(node, "href")), base)) or url == page_url:
            continue
        parts = urlsplit(url.lower())
        address = f"{parts.path}?{parts.query}" if parts.query else parts.path
        if _FEED_ADDRESS.search(url) and not _COMMENTS.search(url):
            found.likely_feeds.append(url)
        elif address.strip("/") and same_site(url, page_url) and not _is_other(parts.path):
            words = [] if node.mem_id in in_menus else node.text().split()
            sign = _sign_of_article(address, words, is_headline=node.mem_id in headlines)
            signs[url] = max(sign, signs.get(url, _NONE))
    found.articles = [url for url, sign in signs.items() if sign == _CLEAR][:MAX_PAGE_LINKS]
    found.guesses = [url for url, sign in signs.items() if sign == _FAINT][:MAX_PAGE_LINKS]
    found.sections = [url for url, sign in signs.items() if sign != _CLEAR and _may_be_section(url, page_url)]
    found.sections.sort(key=lambda url: "?" in url)  # mostly offers and campaigns
    return found


def _sign_of_article(address: str, words: list[str], *, is_headline: bool) -> int:
    if _OF_A_SECTION.search(address):
        return _NONE
    text = " ".join(words)
    if (
        size_of(text) >= _HEADLINE_CHARACTERS
        or (is_headline and (len(words) >= 3 or any(map(str.isdigit, address))))
        or _OF_AN_ARTICLE.search(address[-300:])
        or phrases.READ_ON.match(text.lower())
    ):
        return _CLEAR
    return _FAINT if len(words) >= 3 or (words and address.endswith((".html", ".htm"))) else _NONE


def _is_other(path: str) -> bool:
    return bool(_FILE.search(path) or _NOT_NEWS.search(path))


def _may_be_section(url: str, page_url: str) -> bool:
    return host_of(url) == host_of(page_url) and urlsplit(url).path.strip("/").count("/") <= 2


def _attribute(node: LexborNode | None, name: str) -> str:
    return (node.attrs.get(name) or "").strip() if node else ""
