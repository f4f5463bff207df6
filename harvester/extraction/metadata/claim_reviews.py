"""schema.org's ClaimReview, as checkers really write it: in JSON-LD or microdata, and often loosely."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from harvester.article import ClaimReview
from harvester.extraction.dates.timestamps import read_timestamp
from harvester.extraction.markup.text import tidy
from harvester.extraction.metadata.declared import Declared, listed, types_of
from harvester.extraction.metadata.microdata import read_items
from harvester.urls import web_url

Thing = dict[str, Any]

_MOST_ON_A_PAGE = 50
_MOST_APPEARANCES = 1000
_TAG = re.compile(r"</?(?:p|br|b|i|u|em|strong|span|div|a)(?:\s[^<>]*)?/?>", re.I)
_WITHOUT_SCHEME = re.compile(r"(?:[\w-]+\.){1,9}[a-z]{2,}/")
_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})?")


def find_claim_reviews(tree: LexborHTMLParser, declared: Declared, url: str) -> tuple[ClaimReview, ...]:
    """Return the reviews that a page declares. Whether to believe them is the caller's matter."""
    nested = (each for thing in declared.things for each in _things(thing, "review", "hasPart"))
    things = chain(declared.things, nested, read_items(tree, "ClaimReview", _MOST_ON_A_PAGE))
    found = list(islice(filter(is_claim_review, things), _MOST_ON_A_PAGE))
    by_id = {_text(thing, "@id"): thing for thing in declared.things if "@id" in thing} if found else {}
    reviews = (
        read_claim_review(_resolved(thing, by_id), url, declared.first("og:site_name")) for thing in found
    )
    return tuple(dict.fromkeys(review for review in reviews if review.claim))


def is_claim_review(thing: Thing) -> bool:
    return "claimReviewed" in thing or any(name.endswith("ClaimReview") for name in types_of(thing))


def read_claim_review(thing: Thing, base: str = "", site_name: str = "") -> ClaimReview:
    """Return what a ClaimReview says. A value that makes no sense is left out."""
    reviewed = _first_thing(thing, "itemReviewed")
    language = _text(thing, "inLanguage") or _text(_first_thing(thing, "inLanguage"), "alternateName")
    published = read_timestamp(_text(thing, "datePublished"), language, by_machine=True)
    return ClaimReview(
        claim=_text(thing, "claimReviewed") or _text(reviewed, "text"),
        rating=_rating(thing) or None,
        url=_address(thing.get("url"), base),
        title=_text(thing, "headline") or _text(thing, "name") or None,
        checker=_checker(thing, site_name) or None,
        published=published.isoformat() if published else None,
        language=language or None,
        claimant=_name(reviewed, "author") or None,
        appearances=tuple(islice(dict.fromkeys(filter(None, _appearances(reviewed))), _MOST_APPEARANCES)),
    )


def _resolved(thing: Thing, by_id: Mapping[str, Thing]) -> Thing:
    """Return the thing with its references to other things of the page filled in."""
    parts = {key: _first_thing(thing, key) for key in ("author", "publisher", "reviewRating", "itemReviewed")}
    return thing | {
        key: by_id.get(_text(part, "@id"), {}) | part for key, part in parts.items() if "@id" in part
    }


def _rating(thing: Thing) -> str:
    """Return the rating's words, or else its number and scale. Checkers write -1 for no number."""
    rating = _first_thing(thing, "reviewRating")
    if words := _text(rating, "alternateName") or _name(thing, "reviewRating"):
        return words
    value, worst, best = (_text(rating, name) for name in ("ratingValue", "worstRating", "bestRating"))
    numbers = (value, worst or "1", best or "5")  # schema.org's defaults
    if all(map(_NUMBER.fullmatch, numbers)):
        return "{} (from {} to {})".format(*numbers)
    return value if any(map(str.isalpha, value)) else ""


def _checker(thing: Thing, site_name: str) -> str:
    """Return the name of the organisation, and that of the writer only where there is none."""
    organisations = (
        _text(each, "name")
        for each in _things(thing, "author", "publisher")
        if "Person" not in types_of(each) and "/author" not in _text(each, "url")
    )
    return next(filter(None, organisations), "") or site_name or _name(thing, "author")


def _appearances(reviewed: Thing) -> Iterator[str | None]:
    """Yield where the claim appeared. A site's front page is no such place."""
    for value in (*listed(reviewed.get("firstAppearance")), *listed(reviewed.get("appearance")), reviewed):
        address = _address(value.get("url") if isinstance(value, dict) else value)
        parts = urlsplit(address or "")
        yield address if parts.path.strip("/") or parts.query else None


def _address(value: Any, base: str = "") -> str | None:
    text = next((each.strip() for each in listed(value) if isinstance(each, str)), "")
    return web_url(f"https://{text}" if _WITHOUT_SCHEME.match(text) else text, base) if text else None


def _text(thing: Thing, key: str) -> str:
    value = next(iter(listed(thing.get(key))), None)
    value = value.get("@value") if isinstance(value, dict) else value
    text = tidy(str(value) if type(value) in (int, float) else value)
    return " ".join(_TAG.sub(" ", text).split()) if "<" in text else text


def _name(thing: Thing, key: str) -> str:
    """Return the name of a property that is a thing, or the property itself where it is text."""
    return _text(_first_thing(thing, key), "name") or _text(thing, key)


def _things(thing: Thing, *keys: str) -> Iterator[Thing]:
    return (each for key in keys for each in listed(thing.get(key)) if isinstance(each, dict))


def _first_thing(thing: Thing, key: str) -> Thing:
    return next(_things(thing, key), {})
