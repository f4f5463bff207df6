"""Articles in several pages: finding the next page, and joining the pages."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from selectolax.lexbor import LexborHTMLParser, LexborNode

from harvester.article import Article, PageKind
from harvester.extraction import phrases
from harvester.extraction.body.content import MAX_LINKS, PARAGRAPH_BREAK, within_limit
from harvester.extraction.markup.roles import FOREIGN, role_of
from harvester.extraction.markup.text import LONGEST_LABEL, letters, one_line
from harvester.extraction.metadata.address import names_an_article
from harvester.urls import clean_url, url_key, web_url

MAX_ARTICLE_PAGES = 30
_MOST_CANDIDATES = 200
_PAGER_DEPTH = 6  # the elements around a link that may be named as the comments'
_SAME_TITLE = 0.6

_PAGE = (
    r"(?:page(?:[ds]|_?n[a-z]*)?|p[aá]g(?:ina)?|p[gn]?|cp|seite|str[ao]n(?:ic)?a|oldal|sid[ae]|sivu|sayfa"
    r"|halaman|trang|slide|(?:limit)?start)"
)
# Matched against `url_key`. A number with no word, or that of a part, may also be another article's.
_NAMED_NUMBER = re.compile(
    rf"(?<=[?&]){_PAGE}_?\d?=(\d\d?)(?:&|$)|[-/_,.;]{_PAGE}[-/_=]?(\d\d?)(?=(?:\.\w+)?(?:\?|$))", re.I
)
_BARE_NUMBER = re.compile(r"(/part[-_]?|[-/_,.])(\d\d?)(?=(?:\.\w+)?(?:\?|$))")
_NAME = re.compile(r"[\w-]+", re.ASCII)
_NUMBER_LABEL = re.compile(rf"\W*(?:{_PAGE} |第)?\d\d?[页頁]?\W*$")


@dataclass(frozen=True, slots=True)
class _PageAddress:
    """An address as the article's own address and a page's number, which is 0 where it has none."""

    article: str
    number: int = 0
    mark: str = ""  # "page" where a word names the number, or else what stands before it


def find_next_page(tree: LexborHTMLParser, url: str, base: str) -> str | None:
    """Return the address of this article's next page: this one's but for a higher page number.

    `rel="next"` alone does not tell, as blogs put it on the link to their next post.
    """
    if not web_url(url):
        return None
    key = url_key(url)
    own = [_PageAddress(key), *filter(None, [_numbered(key)])]
    links = _pager_links(tree, own[-1].article, base)
    found: dict[int, str] = {}
    for target, label, is_next in links:
        page = _numbered(url_key(target))
        current = next((address for address in own if page and address.article == page.article), None)
        if not (page and current and page.number > current.number) or (page.number == 1 and label == "1"):
            continue
        is_first = current.number == 0
        is_unmistakable = page.mark == "page" or (
            page.mark == "/" and (is_first or names_an_article(f"http://{page.article}"))
        )
        if _NUMBER_LABEL.match(label) or phrases.NEXT_PAGE.search(label) or (is_next and is_unmistakable):
            found.setdefault(page.number, target)
    return found[min(found)] if found else None


def join_pages(article: Article, following: Article) -> Article:
    """Return the article with the text of its next page. It stays `partial` while any page is missing."""
    is_same = SequenceMatcher(None, letters(article.title or ""), letters(following.title or "")).ratio()
    if following.kind is PageKind.BLOCKED or (following.kind is PageKind.LISTING and is_same < _SAME_TITLE):
        return replace(article, kind=PageKind.PARTIAL, next_page=None)
    known = set(article.body.split(PARAGRAPH_BREAK))
    new = [paragraph for paragraph in following.body.split(PARAGRAPH_BREAK) if paragraph not in known]
    if not new:  # the pages are those of the comments, or the server ignores their number
        return replace(article, kind=PageKind.ARTICLE, next_page=None)
    whole = PARAGRAPH_BREAK.join([article.body, *new]).strip()
    body = within_limit(whole)
    is_whole = body == whole and bool(following.body) and following.kind is not PageKind.PARTIAL
    return replace(
        article,
        kind=PageKind.ARTICLE if is_whole and not following.next_page else PageKind.PARTIAL,
        body=body,
        links=tuple(dict.fromkeys(article.links + following.links))[:MAX_LINKS],
        next_page=following.next_page if body == whole else None,
    )


def _numbered(key: str) -> _PageAddress | None:
    if found := _NAMED_NUMBER.search(key):
        number, mark = found[1] or found[2], "page"
    elif found := _BARE_NUMBER.search(key):
        number, mark = found[2], found[1]
    else:
        return None
    article = (key[: found.start()] + key[found.end() :]).rstrip("?&")
    return _PageAddress(article, int(number), mark) if "/" in article or "?" in article else None


def _pager_links(tree: LexborHTMLParser, article: str, base: str) -> list[tuple[str, str, bool]]:
    """Return the links that may be a pager's: each one's address, its label, and whether it says "next"."""
    name = max(_NAME.findall(article.partition("/")[2]), key=len, default="=")
    links = []
    candidates = tree.css(f'[href]:is([rel~="next" i], a[href*="{name}"], a[href^="?"])')
    for node in candidates[:_MOST_CANDIDATES]:
        attributes = node.attributes
        href = attributes.get("href") or ""
        label = one_line(node.text() or attributes.get("aria-label") or "")[:LONGEST_LABEL].lower()
        is_next = "next" in f"{attributes.get('rel')} {attributes.get('class')}".lower() or bool(
            phrases.NEXT.match(label)
        )
        if not (is_next or _NUMBER_LABEL.match(label) or phrases.NEXT_PAGE.search(label)):
            continue
        if "comment" not in href.partition("#")[2] and not _is_in_comments(node):
            links += [(target, label, is_next)] if (target := web_url(clean_url(href), base)) else []
    return links


def _is_in_comments(link: LexborNode) -> bool:
    node: LexborNode | None = link
    for _ in range(_PAGER_DEPTH):
        if node is None or node.tag in ("body", "head", "article", "main"):
            break
        if role_of(node.tag or "", node.attributes) & FOREIGN:
            return True
        node = node.parent
    return False
