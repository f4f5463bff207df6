"""Complete a body from the data in its page."""

from dataclasses import replace

from harvester.extraction.body.content import BodyContent
from harvester.extraction.body.insets import is_body_text
from harvester.extraction.embedded.hydration import find_hydrated
from harvester.extraction.embedded.live_blogs import with_all_updates
from harvester.extraction.embedded.rich_text import as_html
from harvester.extraction.kinds.paywalls import is_behind_paywall
from harvester.extraction.kinds.signs import BRIEF, OPENING, ParsedPage
from harvester.extraction.markup.text import SENTENCE, letters
from harvester.extraction.metadata.address import is_home
from harvester.extraction.metadata.title import Headline

_MUCH_LONGER = 1.5
_SHORTEST_BODY = 200
_SHOWN_SHARE = 0.5  # of a longer text on the page, which the data must hold too


def completed(page: ParsedPage) -> ParsedPage:
    """Return the page with the body in its data, if it shows little of it. A paid text is left alone."""
    if page.declared.is_paid and page.size < OPENING:
        return page
    page = replace(page, content=with_all_updates(page.content, page.declared))
    if page.size >= OPENING or is_home(page.url) or is_behind_paywall(page):
        return page
    if content := _longer(as_html(page.declared.linked("articleBody")), page):
        page = replace(page, content=content)
    if page.size < OPENING and (found := find_hydrated(page)) and (content := _longer(found.html, page)):
        is_named = page.headline.at is not None or page.declared.claims_article or not found.title
        page = replace(
            page, content=content, headline=page.headline if is_named else Headline(found.title, None)
        )
    return page


def _longer(html: str, page: ParsedPage) -> BodyContent | None:
    """Return the text of `html` if it is much longer than the page's, which is its opening or a mere line."""
    least = max(_SHORTEST_BODY, _MUCH_LONGER * page.size)
    if len(html) < least / _MUCH_LONGER:
        return None
    content = BodyContent([block for block in BodyContent.of_markup(html).blocks if is_body_text(block)])
    if content.size < least:
        return None
    text = letters(content.text)
    shown = sum(block.size for block in page.content.blocks if letters(block.text[:SENTENCE]) in text)
    return content if page.size < BRIEF or shown > _SHOWN_SHARE * page.size else None
