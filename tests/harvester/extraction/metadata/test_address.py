import pytest

from harvester.extraction import extract
from harvester.urls import url_key
from tests.support.pages import URL, article_page

SITE = "https://news.example.com"


def address(served, canonical):
    return extract(article_page(f'<link rel="canonical" href="{canonical}">'), served).url


@pytest.mark.parametrize("suffix", ["?utm_source=feed", "?ref=rss", "#comments"])
def test_tracking_and_fragments_are_dropped(suffix):
    assert extract(article_page(), URL + suffix).url == URL


@pytest.mark.parametrize(
    "served",
    [
        f"{URL}/amp/",
        f"{URL}?amp=1",
        f"{URL}?position=3",
        f"{URL}/print",
        f"{SITE}/amp/world/ferry-strike-ends-after-talks",
        "https://amp.example.com/4711",
        "",
    ],
)
def test_a_twin_gives_its_original(served):
    assert address(served, URL) == URL


def test_a_relative_canonical_with_a_trailing_slash_is_the_same_article():
    found = address(URL, "/world/ferry-strike-ends-after-talks/")
    assert (found, url_key(found)) == (f"{URL}/", url_key(URL))


@pytest.mark.parametrize("canonical", ["/story/4711", "/story/4711/the-true-slug"])
def test_a_slug_that_the_server_ignores_is_dropped(canonical):
    assert address(f"{SITE}/story/4711/any-words-at-all", canonical) == SITE + canonical


@pytest.mark.parametrize(
    ("served", "canonical"),
    [
        (URL, "/"),
        (URL, f"{SITE}/index.html"),
        (URL, "/world/"),
        (URL, "/news"),
        (URL, "/en-gb/"),
        (URL, "https://other.example.org/world/ferry-strike-ends-after-talks"),
        (URL, "https://user@news.example.com/world/another-long-slug"),
        (URL, "javascript:alert(1)"),
        (URL, "http://[broken"),
        ("https://one.blogspot.com/a-b-c", "https://two.blogspot.com/a-b-c"),
        (f"{SITE}/2024/03/ferry", "/2024/03/"),
        (f"{SITE}/africa-and-middle-east/ferry-strike-ends", "/africa-and-middle-east"),
        (f"{SITE}/story.php?id=7", "/story.php"),
        (f"{SITE}/?p=7", "/"),
    ],
)
def test_a_canonical_that_could_merge_different_articles_is_ignored(served, canonical):
    assert address(served, canonical) == served
