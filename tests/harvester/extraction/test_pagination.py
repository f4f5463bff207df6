from urllib.parse import urljoin

import pytest
from hypothesis import given

from harvester.extraction import extract, join_pages
from harvester.urls import same_site
from tests.support.damage import damaged
from tests.support.pages import BODY, PARAGRAPHS, TITLE, URL, article_page, page, paragraphs

SITE = "https://news.example.com"


def part(texts, pager="", url=URL, head=""):
    return extract(article_page(head, text=paragraphs(texts), after=pager), url)


@pytest.mark.parametrize(
    ("path", "href", "link"),
    [
        ("/news/ferry", "/news/ferry/2/", "<link rel='next' href='{}'>"),
        (
            "/news/ferry/",
            "/news/ferry/2/",
            "<nav>Pages: 1 <a href='{}'>2</a> <a href='/news/ferry/3/'>3</a></nav>",
        ),
        ("/news/ferry/2/", "/news/ferry/3/", "<a href='/news/ferry/'>1</a> <a href='{}'>3</a>"),
        ("/news/ferry", "?page=2", "<a href='{}'>Next »</a>"),
        ("/news/ferry", "/news/ferry?page=1", "<a href='{}'>2</a>"),
        ("/news/ferry", "/news/ferry/seite-2", "<a href='{}'>Nächste Seite</a>"),
        ("/news/ferry", "/news/ferry/part-2", "<a href='{}'>Next page</a>"),
        ("/news/ferry/part-2", "/news/ferry/part-3", "<a href='{}'>3</a>"),
        ("/news/ferry", "?strana=2", "<a href='{}'>Další strana</a>"),
        ("/news/ferry", "?PAGEN_1=2", "<a href='{}'>2</a>"),
        ("/news/ferry.html", "ferry-2.html", "<a href='{}'>Page 2</a>"),
        ("/a/123456.html", "123456_2.html", "<a href='{}'>下一页</a>"),
        ("/view.php?id=71", "view.php?id=71&page=2", "<a class='next' href='{}'><img src=a.png></a>"),
        ("/photos/ferry?slide=4", "?slide=5", "<a rel='next' href='{}'></a>"),
    ],
)
def test_a_page_names_its_next_one_and_is_partial(path, href, link):
    article = part(PARAGRAPHS, link.format(href), SITE + path)
    assert (article.kind, article.next_page) == ("partial", urljoin(SITE + path, href))


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("/news/ferry", "<link rel='next' href='/news/library'>"),
        ("/news/ferry", "<a rel='next' href='/news/ferry-2'>Ferry strike, the sequel</a>"),
        ("/news/ferry", "<a rel='next' href='/news/ferry/part-2'>Part 2: the talks</a>"),
        ("/news/41", "<a rel='next' href='/news/42'>Next</a>"),
        ("/?p=41", "<a rel='next' href='/?p=42'>Next</a>"),
        ("/view.php?id=71", "<a rel='next' href='?id=72'>Next</a>"),
        ("/news/ferry", "<div id='comments'><a href='?page=2'>2</a></div>"),
        ("/news/ferry", "<a href='/news/ferry/comment-page-2/#comments'>2</a>"),
        ("/news/ferry", "<a href='https://example.org/news/ferry/2'>2</a>"),
        ("/news/ferry/3/", "<a href='/news/ferry/'>1</a> <a href='/news/ferry/2/'>2</a>"),
        ("/news/ferry?page=all", "<a href='?page=2'>2</a>"),
    ],
)
def test_another_article_or_the_comments_are_no_next_page(path, link):
    article = part(PARAGRAPHS, link, SITE + path)
    assert (article.kind, article.next_page) == ("article", None)


FIRST = part(PARAGRAPHS[:2], "<a href='?page=2'>2</a>")


def test_pages_are_joined_without_what_each_repeats():
    second = part([PARAGRAPHS[0], *PARAGRAPHS[2:4]], "<a href='?page=3'>3</a>", f"{URL}?page=2")
    two = join_pages(FIRST, second)
    assert (two.kind, two.next_page) == ("partial", f"{URL}?page=3")
    whole = join_pages(two, part(PARAGRAPHS[4:], url=two.next_page))
    assert (whole.kind, whole.url, whole.title, whole.body, whole.next_page) == (
        "article",
        URL,
        TITLE,
        BODY,
        None,
    )


def test_a_page_that_adds_nothing_ends_the_article():
    joined = join_pages(FIRST, FIRST)
    assert (joined.kind, joined.body, joined.next_page) == ("article", FIRST.body, None)


@pytest.mark.parametrize(
    "html",
    [
        page(
            "<h1>Page not found</h1><p>Sorry, we could not find the page that you were looking for.</p>",
            title="404",
        ),
        page("<p>Enable JavaScript and cookies to continue</p>", title="Just a moment"),
        page(f"<h1>{TITLE}</h1><div id='app'></div>"),
    ],
    ids=len,
)
def test_a_missing_page_leaves_the_article_partial(html):
    joined = join_pages(FIRST, extract(html, FIRST.next_page))
    assert (joined.kind, joined.body, joined.next_page) == ("partial", FIRST.body, None)


def test_a_paywall_on_a_later_page_leaves_the_article_partial():
    assert join_pages(FIRST, part(PARAGRAPHS[2:4], "<p>Subscribe to continue reading.</p>")).kind == "partial"


@given(damaged(b"/news/ferry/2/", b"?page=2", b"https://news.example.com/news/ferry?seite=2"))
def test_no_pager_leads_to_another_site(href):
    article = part(PARAGRAPHS[:2], f"<a href='{href.decode(errors='replace')}'>2</a>", f"{SITE}/news/ferry")
    assert same_site(article.next_page or SITE, SITE)
