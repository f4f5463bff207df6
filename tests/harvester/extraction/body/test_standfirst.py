import pytest

from harvester import extract
from tests.support.pages import BODY, PARAGRAPHS, URL, paragraphs

SUMMARY = (
    "The harbour board has voted to close the old ferry pier for two winters, and the islands fear that "
    "their mail and medicines will come late."
)


def page(description, text=PARAGRAPHS):
    return (
        f"<html><head><title>Ferry pier to close</title>"
        f"<meta property='og:description' content='{description}'>"
        f"</head><body><header><h1>Ferry pier to close</h1><div class='teaser'>{SUMMARY}</div></header>"
        f"<div class='article-body'>{paragraphs(text)}</div></body></html>"
    )


@pytest.mark.parametrize("description", [SUMMARY, SUMMARY[:80] + "…"])
def test_the_summary_under_the_headline_opens_the_body(description):
    assert extract(page(description), URL).body == f"{SUMMARY}\n\n{BODY}"


def test_a_teaser_that_does_not_describe_the_page_stays_out():
    assert (
        extract(page("All the news from the coast, every day of the week and at night too."), URL).body
        == BODY
    )


def test_a_summary_that_the_body_repeats_stands_once():
    assert extract(page(SUMMARY, [SUMMARY, *PARAGRAPHS]), URL).body.count(SUMMARY) == 1
