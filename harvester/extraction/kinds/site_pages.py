"""Recognise pages whose prose is no article: products, jobs, and a site's pages about itself."""

from pathlib import PurePosixPath

from harvester.extraction import phrases
from harvester.extraction.kinds.signs import BRIEF, OPENING, ParsedPage
from harvester.extraction.markup.text import LONGEST_LABEL
from harvester.extraction.metadata.address import names_an_article
from harvester.extraction.metadata.declared import types_of

_OFFER_TYPES = {"Product", "ProductGroup", "JobPosting", "RealEstateListing"}
_LONGEST_OFFER = 2 * OPENING
_MOST_BUTTONS = 200


def has_other_purpose(page: ParsedPage) -> bool:
    """Return whether the page sells something, or is one that every site has, such as its terms of use."""
    if phrases.SITE_PAGE.match((page.headline.text or "").lower()):
        return True
    declared = page.declared
    if declared.claims_article:
        return False
    name = PurePosixPath(page.url.partition("?")[0]).stem
    if phrases.SITE_PAGE.match(name.lower().replace("-", " ")) and not names_an_article(page.url):
        return True
    is_offer = (
        declared.shared_as.startswith("product")
        or any(_OFFER_TYPES.intersection(types_of(thing)) for thing in declared.things)
        or page.tree.css_first('[itemtype$="schema.org/Product"] h1') is not None
    )
    buttons = page.tree.css("button, input[type=submit i]")[:_MOST_BUTTONS]
    labels = (button.attrs.get("value") if button.tag == "input" else button.text() for button in buttons)
    has_cart = any(phrases.CART.search(label[:LONGEST_LABEL].lower()) for label in labels if label)
    return is_offer + has_cart + (page.size < _LONGEST_OFFER) >= 2


def speaks_of_the_site(page: ParsedPage) -> bool:
    """Return whether a few undated lines tell the reader about the site, as any error page does."""
    if page.size > BRIEF or page.declared.claims_article or page.is_dated:
        return False
    text = " ".join(page.opening_lines())
    return bool(
        phrases.TO_THE_READER.search(text)
        and phrases.OF_THE_SITE.search(text)
        and not phrases.QUOTE.search(text)
    )
