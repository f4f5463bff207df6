import unicodedata

import pytest

from harvester.extraction import extract
from harvester.extraction.body.content import MAX_BODY_CHARACTERS, MAX_LINKS
from tests.support.pages import URL, article_page, headlines, paragraphs


def linking(*hrefs):
    return "".join(
        f"<p>The port set out its reasons in <a href='{href}'>a report</a> on Monday.</p>" for href in hrefs
    )


def test_the_links_are_those_of_the_body():
    hrefs = [
        "https://example.org/a?utm_source=x#top",
        "/b",
        "https://example.org/a",
        "#note",
        "mailto:a@example.org",
        "javascript:go()",
        "//[",
    ]
    text = (
        paragraphs() + linking(*hrefs) + "<div class='share'><a href='https://example.net/'>Share</a></div>"
    )
    article = extract(article_page(text=text, after=headlines()), URL)
    assert article.links == ("https://example.org/a", "https://news.example.com/b")


def test_links_are_resolved_against_the_base():
    html = article_page("<base href='/papers/'>", text=paragraphs() + linking("c"))
    assert extract(html, URL).links == ("https://news.example.com/papers/c",)


def test_the_links_are_bounded():
    html = article_page(text=linking(*(f"/{n}" for n in range(MAX_LINKS + 9))))
    assert len(extract(html, URL).links) == MAX_LINKS


@pytest.mark.parametrize("text", ["Ferries sail. " * 50_000, "\ufdfa" * 100_000], ids=len)
def test_a_body_past_the_limit_is_cut_and_partial(text):
    article = extract(article_page(text=f"<p>{text}</p>"), URL)
    assert article.kind == "partial"
    assert MAX_BODY_CHARACTERS - 20 < len(unicodedata.normalize("NFKC", article.body)) <= MAX_BODY_CHARACTERS
