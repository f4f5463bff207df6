"""Invented fact-checks in each format, and ways to store and list them."""

import io
import json

from newswinnow.factchecks import browsing
from newswinnow.factchecks.intake.importing import FactCheckImport

CLAIM = "Postal ballots were burnt in a barn, señor."
CHECKED_AT = "https://checker.example/ballots"
SEEN_AT = "https://bugle.example/barn"


def claim_review(claim=CLAIM, rating="False", url=CHECKED_AT, **more):
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": url,
        "claimReviewed": claim,
        "datePublished": "2024-05-31T10:00:00+02:00",
        "author": {"@type": "Organization", "name": "Checker"},
        "reviewRating": {"@type": "Rating", "ratingValue": -1, "alternateName": rating},
        "itemReviewed": {"@type": "Claim", "author": {"name": "A post"}, "appearance": [{"url": SEEN_AT}]},
    } | more


def as_script(*things):
    return "".join(f'<script type="application/ld+json">{json.dumps(thing)}</script>' for thing in things)


def google_claim(claim=CLAIM, url=CHECKED_AT):
    review = {
        "url": url,
        "textualRating": "False",
        "reviewDate": "2024-05-31T08:00:00Z",
        "languageCode": "en",
    }
    return {"text": claim, "claimant": "A post", "claimReview": [review | {"publisher": {"name": "Checker"}}]}


def import_content(installation, content):
    """Import bytes, text, or a value as JSON, and return the tally."""
    text = content if isinstance(content, bytes | str) else json.dumps(content)
    run = FactCheckImport(installation.database)
    run.read("file", io.BufferedReader(io.BytesIO(text if isinstance(text, bytes) else text.encode())))
    return run.tally


def stored_factchecks(installation, **wanted):
    return list(browsing.every(installation.database, browsing.FactCheckFilter(**wanted)))
