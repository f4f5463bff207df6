"""Fact-checks as files that an import reads back: ClaimReview, a table, or JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any

from harvester.urls import web_url
from newswinnow.factchecks.factcheck import FIELDS, Provenance, StoredFactCheck
from newswinnow.factchecks.ratings import RatingClass
from newswinnow.spreadsheet import csv_lines, excel_csv_lines

# Points on the scale from 1, false, to 5, true, which search engines expect.
_POINTS = {RatingClass.FALSE: 1, RatingClass.MIXED: 3, RatingClass.TRUE: 5}
_HEADER = (*FIELDS, "rating_class")


class FactCheckFormat(StrEnum):
    CLAIMREVIEW = "claimreview"
    CSV = "csv"
    JSONL = "jsonl"


def export(
    found: Iterable[StoredFactCheck], file_format: FactCheckFormat, desk_url: str, *, for_excel: bool = False
) -> Iterator[str]:
    """Yield the file in pieces. One of the desk's own that has no address gets its page at `desk_url`."""
    records = (each.to_json() | {"url": _address(each, desk_url)} for each in found)
    if file_format is FactCheckFormat.CSV:
        rows = ([record[name] for name in _HEADER] for record in records)
        yield from (excel_csv_lines if for_excel else csv_lines)(_HEADER, rows)
    elif file_format is FactCheckFormat.JSONL:
        yield from (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    else:
        # A watched claim has no review yet.
        reviews = (claim_review(each, desk_url) for each in found if not each.watched)
        yield "["
        yield from (f"{',' * bool(at)}\n{as_script(review)}" for at, review in enumerate(reviews))
        yield "\n]\n"


def claim_review(factcheck: StoredFactCheck, desk_url: str) -> dict[str, Any]:
    """Return the fact-check as schema.org's ClaimReview. Only the desk's own rating gets a number."""
    points = _POINTS.get(factcheck.rating_class) if factcheck.provenance is Provenance.DESK else None
    scale = {"ratingValue": points, "worstRating": 1, "bestRating": 5} if points else {}
    review = _thing(
        "ClaimReview",
        url=_address(factcheck, desk_url),
        name=factcheck.title,
        claimReviewed=factcheck.claim,
        datePublished=factcheck.date,
        inLanguage=factcheck.lang,
        author=_thing("Organization", name=factcheck.checker),
        reviewRating=_thing("Rating", alternateName=factcheck.rating, **scale),
        itemReviewed=_thing(
            "Claim",
            author=_thing("Person", name=factcheck.claimant),
            appearance=[_thing("CreativeWork", url=each) for each in filter(web_url, factcheck.appearances)],
        ),
    )
    return {"@context": "https://schema.org"} | review


def as_script(value: object, indent: int | None = None) -> str:
    """Return JSON that can be pasted into a page's script element, which a claim cannot then close."""
    return json.dumps(value, ensure_ascii=False, indent=indent).replace("<", "\\u003c")


def _address(factcheck: StoredFactCheck, desk_url: str) -> str:
    return factcheck.url or f"{desk_url.rstrip('/')}/factchecks/{factcheck.id}"


def _thing(type_name: str, **properties: Any) -> dict[str, Any]:
    """Return a schema.org thing with the properties that have values, or nothing if none has."""
    filled = {name: value for name, value in properties.items() if value}
    return {"@type": type_name, **filled} if filled else {}
