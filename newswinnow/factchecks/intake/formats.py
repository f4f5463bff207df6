"""What each format calls a fact-check's fields: ClaimReview, Google's API, MisinfoMe, and a table's row."""

from collections.abc import Iterator, Mapping
from typing import Any

from harvester.article import Article, ClaimReview
from harvester.extraction.metadata.claim_reviews import is_claim_review, read_claim_review
from harvester.extraction.metadata.declared import listed, types_of
from harvester.urls import same_site
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.factchecks.factcheck import FIELDS
from userfiles.rows import column_name

Values = dict[str, Any]

# The keys under which a document lists its fact-checks. The last is that of our own API.
LISTS = ("dataFeedElement", "item", "@graph", "claims", "factchecks", "items")
COLUMNS: dict[str, tuple[str, ...]] = {name: (name,) for name in FIELDS} | {
    "claim": ("claim", "claim text", "claim_text", "claimreviewed", "statement"),
    "rating": ("rating", "textualrating", "verdict", "ruling", "label"),
    "url": ("url", "review url", "review_url", "link", "address"),
    "title": ("title", "headline"),
    "checker": ("checker", "fact-checker", "fact checker", "publisher"),
    "date": ("date", "published", "review date", "review_date"),
    "lang": ("lang", "language"),
    "claimant": ("claimant", "speaker"),
}
_MOST_WRAPPERS = 4


def in_json(value: Any, depth: int = 0) -> Iterator[Values]:
    """Yield the fields of each fact-check in a JSON value. One that is of no known shape has none."""
    if not isinstance(value, dict) or depth > _MOST_WRAPPERS:
        yield {}
    elif is_claim_review(value):
        yield _of_claim_review(read_claim_review(value))
    elif "claimReview" in value:
        yield from _of_google_claim(value)
    elif "reviews" in value and "claim_text" in value:
        yield from _of_misinfome(value)
    elif lists := [listed(value[key]) for key in LISTS if key in value]:
        yield from (found for items in lists for item in items for found in in_json(item, depth + 1))
    elif value.keys() - {"nextPageToken"} and not types_of(value):  # a graph also describes other things
        yield of_row({column_name(key): cell for key, cell in value.items()})


def of_row(cells: Mapping[str, Any]) -> Values:
    return {
        field: next((cells[name] for name in names if name in cells), None)
        for field, names in COLUMNS.items()
    }


def of_page(review: ClaimReview, page: Article | StoredArticle) -> Values:
    """Return a review's fields, with the page's own where it leaves one out."""
    own = {"url": page.url, "title": page.title, "date": page.published, "lang": page.language}
    declared = {name: value for name, value in _of_claim_review(review).items() if value}
    if page.url and review.url and not same_site(review.url, page.url):
        del declared["url"]  # or one checker could overwrite another's
    return own | declared


def _of_claim_review(review: ClaimReview) -> Values:
    shared = {field: getattr(review, field, None) for field in COLUMNS}
    return shared | {"date": review.published, "lang": review.language}


def _of_google_claim(claim: Values) -> Iterator[Values]:
    for review in map(_object, listed(claim["claimReview"])):
        publisher = _object(review.get("publisher"))
        yield {
            "claim": claim.get("text"),
            "rating": review.get("textualRating"),
            "url": review.get("url"),
            "title": review.get("title"),
            "checker": publisher.get("name") or publisher.get("site"),
            "date": review.get("reviewDate"),
            "lang": review.get("languageCode"),
            "claimant": claim.get("claimant"),
        }


def _of_misinfome(record: Values) -> Iterator[Values]:
    checker, reviews = _object(record.get("fact_checker")), listed(record["reviews"])
    for at, claim in enumerate(listed(record["claim_text"])):
        review = _object(reviews[at] if at < len(reviews) else None)
        yield {
            "claim": claim,
            "rating": review.get("original_label") or review.get("label") or record.get("label"),
            "url": record.get("review_url"),
            "checker": checker.get("name"),
            "date": review.get("date_published"),
            "lang": checker.get("language"),
            "appearances": record.get("appearances"),
        }


def _object(value: Any) -> Values:
    return value if isinstance(value, dict) else {}
