import pytest

from harvester.extraction import extract, extract_feed_item, fill_from_feed
from tests.support.pages import BODY, PARAGRAPHS, TITLE, URL, article_page, json_ld, page, paragraphs, teasers

ITEM = extract_feed_item(
    URL,
    title=TITLE,
    published="Do, 31 Okt 2024 11:14:11 +0100",
    content=paragraphs(),
    authors=["Test Author"],
)
WITHOUT_TEXT = {
    "shell": page("<div id='app'></div>", title="Example"),
    "bot check": page("<p>Enable JavaScript and cookies to continue</p>", title="Just a moment"),
    "opening": article_page(text=paragraphs(PARAGRAPHS[:2]), after="<p>Subscribe to continue reading.</p>"),
    "standfirst": article_page(
        text="<p>The strike is over, and the islands will soon get their goods again.</p>"
    ),
}


@pytest.mark.parametrize("html", WITHOUT_TEXT.values(), ids=WITHOUT_TEXT)
def test_the_feeds_text_serves_where_the_page_has_none(html):
    article = fill_from_feed(extract(html, URL), ITEM)
    assert (article.kind, article.title, article.body, article.language) == ("article", TITLE, BODY, "en")


def test_the_feeds_date_and_author_serve_where_the_page_has_none():
    article = fill_from_feed(extract(article_page(), URL), ITEM)
    assert (article.published, article.published_from) == ("2024-10-31T11:14:11+01:00", "feed")
    assert article.authors == ("Test Author",)


def test_what_the_page_says_outranks_the_feed():
    own = extract(
        article_page(
            json_ld(datePublished="2024-03-09", author="Own Author"), text=paragraphs(PARAGRAPHS[:4])
        ),
        URL,
    )
    assert fill_from_feed(own, ITEM) == own


def test_a_listing_stays_one():
    assert (
        fill_from_feed(extract(page(f"<h1>World</h1>{teasers()}", title="World"), URL), ITEM).kind
        == "listing"
    )


@pytest.mark.parametrize(
    "text",
    [
        {"summary": paragraphs()},
        {"content": paragraphs() + "<p>The shopkeepers had […]</p>"},
        {"content": paragraphs() + "<a href='/a'>Read more</a>"},
        {"content": paragraphs() + "<p>They had…</p><p>The post <a href='/a'>A</a> appeared first on B.</p>"},
    ],
)
def test_an_excerpt_is_partial_and_does_not_hide_a_wall(text):
    item = extract_feed_item(URL, **text)
    assert item.kind == "partial"
    assert fill_from_feed(extract(WITHOUT_TEXT["bot check"], URL), item).kind == "blocked"


def test_an_items_text_is_cleaned_and_keeps_its_links():
    content = (
        "<p>The port set out its reasons in <a href='/report'>a report</a> on Monday.</p><script>x()</script>"
        "<figure><img src=a.jpg><figcaption>A boat at the quay</figcaption></figure>"
        "<p>The post <a href='/a'>Ferries</a> appeared first on <a href='/'>Example</a>.</p>"
    )
    item = extract_feed_item(URL, content=content)
    assert item.body == "The port set out its reasons in a report on Monday."
    assert item.links == ("https://news.example.com/report",)


def test_plain_text_keeps_its_paragraphs():
    assert extract_feed_item(URL, content=BODY).body == BODY


@pytest.mark.parametrize("published", ["2999-01-01", "Thu, 01 Jan 1970 00:00:00 GMT", "soon", None])
def test_a_feeds_date_must_be_believable(published):
    assert extract_feed_item(URL, published=published).published is None
