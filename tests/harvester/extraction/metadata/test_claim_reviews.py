"""ClaimReview, as checkers write it."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from harvester import ClaimReview, extract
from harvester.extraction.metadata.microdata import read_items
from tests.support.factchecks import CHECKED_AT, CLAIM, SEEN_AT, as_script, claim_review
from tests.support.sites import page

MICRODATA = f"""
<div itemscope itemtype="http://schema.org/ClaimReview">
  <meta itemprop="datePublished" content="2024-05-31T10:00:00+02:00"><link itemprop="url" href="/ballots">
  <aside itemscope itemtype="http://schema.org/WebPage"><b itemprop="name">Another thing</b></aside>
  <p itemprop="author" itemscope itemtype="http://schema.org/Organization"><a itemprop="name" href="/">Checker</a></p>
  <q itemprop="claimReviewed"> {CLAIM} </q>
  <div itemprop="reviewRating" itemscope><meta itemprop="ratingValue" content="1"><b itemprop="alternateName">False</b></div>
  <div itemprop="itemReviewed" itemscope>
    <p itemprop="author" itemscope><i itemprop="name">A post</i></p><a itemprop="url" href="{SEEN_AT}">here</a>
  </div>
</div>"""  # noqa: E501
EXPECTED = ClaimReview(
    CLAIM, "False", CHECKED_AT, None, "Checker", "2024-05-31T10:00:00+02:00", None, "A post", (SEEN_AT,)
)
ORGANISATION = {"@id": "#us", "@type": "NewsMediaOrganization", "name": ["Checker"]}


def reviews(markup):
    return extract(page("No ballots were burnt", markup), CHECKED_AT).claim_reviews


@pytest.mark.parametrize(
    "markup",
    [
        as_script(claim_review()),
        MICRODATA,
        '<meta property="og:site_name" content="Checker">'
        + as_script(claim_review(author={"@type": "Organization", "name": "W", "url": "/authors/w"})),
        MICRODATA + as_script(claim_review()),
        as_script({"@graph": [ORGANISATION, claim_review(author={"@id": "#us"})]}),
        as_script(
            {"@type": "NewsArticle", "review": claim_review(claim=f"<p>{CLAIM.replace('ñ', '&ntilde;')}</p>")}
        ),
        as_script(
            claim_review(
                url="checker.example/ballots",
                author=[{"@type": "Person", "name": "W"}],
                publisher=ORGANISATION,
            )
        ),
    ],
    ids=range(7),
)
def test_each_spelling_gives_the_same_review(markup):
    assert reviews(markup) == (EXPECTED,)


@pytest.mark.parametrize(
    ("rating", "expected"),
    [
        ({"ratingValue": 2, "bestRating": "6"}, "2 (from 1 to 6)"),
        ({"ratingValue": -1}, None),
        ("Faux", "Faux"),
    ],
)
def test_a_rating_without_words_keeps_its_scale(rating, expected):
    assert reviews(as_script(claim_review(reviewRating=rating)))[0].rating == expected


def test_a_front_page_is_no_appearance_and_a_review_needs_a_claim():
    front_page = claim_review(itemReviewed={"url": "https://bugle.example/", "appearance": ["javascript:x"]})
    assert [review.appearances for review in reviews(as_script(front_page, claim_review(claim="")))] == [()]


def test_nested_properties_do_not_each_copy_a_long_text():
    nested = '<div itemtype="http://schema.org/ClaimReview">' + '<b itemprop="name">' * 50 + "a" * 150_000
    [item] = read_items(LexborHTMLParser(nested), "ClaimReview", 1)
    assert len(item["name"]) == 2
