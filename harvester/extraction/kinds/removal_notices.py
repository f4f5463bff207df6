"""Recognise a page that says that its article is gone, though it is served as any other."""

from harvester.article import Article, PageKind
from harvester.extraction import phrases
from harvester.extraction.kinds.signs import BRIEF, LINE_OPENING


def is_removal_notice(page: Article) -> bool:
    """Return whether a page says "not found", or has only a few lines that call its article withdrawn."""
    if page.kind is PageKind.BLOCKED or (page.kind is not PageKind.LISTING and len(page.body) > 2 * BRIEF):
        return False
    lines = [line[:LINE_OPENING].lower() for line in (page.title or "", *page.body.split("\n\n")[:2])]
    is_missing = page.kind is PageKind.LISTING and any(map(phrases.NOT_FOUND.search, lines))
    return is_missing or any(map(phrases.WITHDRAWN.search, lines))
