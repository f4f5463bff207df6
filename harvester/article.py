"""The normalised article."""

from dataclasses import dataclass
from enum import StrEnum


class PageKind(StrEnum):
    """What a page turned out to be."""

    ARTICLE = "article"
    PARTIAL = "partial"  # known to be incomplete, as the opening before a paywall is
    LISTING = "listing"  # a front or section page, or any other page without an article
    BLOCKED = "blocked"  # a consent wall or a bot check in place of the page


@dataclass(frozen=True, slots=True)
class ClaimReview:
    """A fact-check that a page declares. Any site can write one, so it is as credible as the site."""

    claim: str
    rating: str | None = None
    url: str | None = None
    title: str | None = None
    checker: str | None = None
    published: str | None = None
    language: str | None = None
    claimant: str | None = None
    appearances: tuple[str, ...] = ()  # the addresses at which the claim was made


@dataclass(frozen=True, slots=True)
class Article:
    """What one page says. A field that the page does not give is empty, never guessed.

    Dates are ISO 8601 as the publisher wrote them: with an offset, without one, or the day alone.
    `published_from` and `modified_from` name the place on the page that gave each.
    """

    url: str
    kind: PageKind
    title: str | None = None
    authors: tuple[str, ...] = ()
    published: str | None = None
    published_from: str | None = None
    modified: str | None = None
    modified_from: str | None = None
    body: str = ""  # paragraphs, separated by a blank line
    language: str | None = None
    image: str | None = None
    links: tuple[str, ...] = ()  # the web addresses that the body links to
    next_page: str | None = None  # where a partial article goes on
    claim_reviews: tuple[ClaimReview, ...] = ()
