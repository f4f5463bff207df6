"""A feed's item as an article, and how it serves where the item's page says less."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from harvester.article import Article, PageKind
from harvester.confinement import confined
from harvester.extraction import phrases
from harvester.extraction.body.content import BodyContent, within_limit
from harvester.extraction.body.insets import is_body_text
from harvester.extraction.dates.publication import first_believable
from harvester.extraction.embedded.rich_text import as_html
from harvester.extraction.kinds.signs import BRIEF, OPENING
from harvester.extraction.markup.blocks import Block
from harvester.extraction.markup.roles import APART
from harvester.extraction.markup.text import ELLIPSES, letters, storable, tidy
from harvester.extraction.metadata.language import language_of
from harvester.limits import PAGE_CPU_SECONDS
from harvester.urls import clean_url

_ENDING = 100  # the characters at a text's end in which it says that it goes on
_MUCH_LONGER = 2
_WEAK_PLACES = (None, "update line")


@confined(PAGE_CPU_SECONDS)
def extract_feed_item(
    url: str,
    *,
    title: str | None = None,
    published: str | None = None,
    content: str | None = None,
    summary: str | None = None,
    authors: Sequence[str] = (),
    language: str | None = None,
    fetched: datetime | None = None,
) -> Article:
    """Return what a feed says of an article. It is `partial` unless the feed gives the whole text.

    Args:
        url: The item's link.
        published: The date as the feed wrote it.
        content: HTML that is meant as the whole text: `content:encoded`, or Atom's `content`.
        summary: HTML that is often an excerpt: `description`, or Atom's `summary`.
        language: The feed's language tag.
        fetched: When the feed was fetched, by default now. No later date is believed.

    Raises:
        PageTooLarge, PageTooDeep: The text is past a page's limits.
    """
    whole = BodyContent.of_markup(as_html(content or summary))
    blocks = list(filter(_is_text, whole.blocks))
    kept = BodyContent(blocks)
    body, title = within_limit(kept.text), tidy(title)
    endings = [block.text[-_ENDING:].lower() for block in whole.blocks[-1:] + blocks[-1:]]
    goes_on = any(text.endswith(ELLIPSES) or phrases.READ_ON.search(text) for text in endings)
    is_whole = bool(content or kept.size > OPENING) and body == kept.text and not goes_on
    found = language_of(f"{title} {body}", language or "")
    dated = first_believable(iter([(tidy(published), "feed")]), (language, found), fetched)
    return Article(
        url=clean_url(storable(url)),
        kind=PageKind.LISTING if not body else PageKind.ARTICLE if is_whole else PageKind.PARTIAL,
        title=title or None,
        authors=tuple(filter(None, map(tidy, authors))),
        published=dated.value,
        published_from=dated.place,
        body=body,
        language=found,
        links=kept.links(url),
    )


def fill_from_feed(article: Article, item: Article) -> Article:
    """Return a page's article, with its feed item's date, title, authors and text where it has none."""
    if _has_better_text(item, article):
        is_readable = article.kind in (PageKind.ARTICLE, PageKind.PARTIAL)
        article = replace(
            article,
            kind=item.kind,
            title=article.title if is_readable else item.title or article.title,  # a shell's is the site's
            body=item.body,
            language=item.language,
            links=item.links,
            next_page=None,
        )
    if item.published and may_need_date(article):
        article = replace(article, published=item.published, published_from=item.published_from)
    return replace(article, title=article.title or item.title, authors=article.authors or item.authors)


def may_need_text(page: Article) -> bool:
    """Return whether a feed's text could be better than the page's."""
    return page.kind is not PageKind.ARTICLE or len(page.body) < BRIEF


def may_need_date(page: Article) -> bool:
    return page.published_from in _WEAK_PLACES


def _is_text(block: Block) -> bool:
    is_extra = block.box.role & APART or phrases.FEED_FOOTER.match(block.text.lower())
    return is_body_text(block) and not is_extra


def _has_better_text(item: Article, page: Article) -> bool:
    """Return whether the feed has the whole text, and the page has none of it or only its opening."""
    if item.kind is not PageKind.ARTICLE or not may_need_text(page):
        return False
    if page.kind is PageKind.PARTIAL:
        return len(item.body) > (_MUCH_LONGER if page.next_page else 1) * len(page.body)
    if page.kind is PageKind.ARTICLE:  # a shell may show a standfirst
        return len(item.body) > max(_MUCH_LONGER * len(page.body), BRIEF)
    # A section that a feed links to stays one, whatever the feed says of it.
    is_empty = page.kind is PageKind.BLOCKED or len(letters(page.body)) < BRIEF
    return is_empty and len(item.body) > BRIEF / _MUCH_LONGER
