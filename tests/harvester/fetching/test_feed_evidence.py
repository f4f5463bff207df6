from html import escape

import pytest

from harvester import Outcome, Source
from tests.support.sites import page, story

STORY = story(1)
FULL_TEXT = f"<content:encoded><![CDATA[{STORY.text_html}]]></content:encoded>"
SAID = f"<title>{STORY.title}</title><pubDate>Do, 31 Okt 2024 11:14:11 +0100</pubDate>"
SHELL = page("The Test Gazette", '<div id="app"></div><script src="/app.js"></script>')


@pytest.fixture
def pages(harvester):
    def read(url, **settings):
        source = Source(url, **settings)
        return [harvester.fetch(link, source) for link in harvester.discover(source).links]

    return read


def test_the_feeds_date_and_title_serve_where_the_page_has_none(pages, site):
    site.add("/bare", f"<html><body><article>{STORY.text_html}</article></body></html>")
    (dated,) = site.publish([2])
    bare, complete = pages(site.feed_of(f"{SAID}<link>/bare</link>", f"{SAID}<link>{dated.path}</link>"))
    assert (bare.article.title, bare.article.published) == (STORY.title, "2024-10-31T11:14:11+01:00")
    assert (complete.article.title, complete.article.published) == (dated.title, dated.published.isoformat())


@pytest.mark.parametrize("status", [200, 403, 404])
def test_the_feeds_full_text_serves_where_the_page_has_none(pages, site, status):
    site.add("/story", SHELL, status=status)
    (fetched,) = pages(site.feed_of(f"{SAID}<link>/story</link>{FULL_TEXT}"))
    assert (fetched.article.title, fetched.article.body) == (STORY.title, STORY.body)
    assert (fetched.url, fetched.from_feed) == (site.url("/story"), True)


def test_an_article_whose_link_ends_at_a_sign_in_page_keeps_its_own_address(pages, site, other_site):
    site.redirect("/story", other_site.add("/sign-in", status=401))
    (fetched,) = pages(site.feed_of(f"{SAID}<link>/story</link>{FULL_TEXT}"))
    assert (fetched.article.url, fetched.other_outlet) == (site.url("/story"), False)


def test_a_teaser_is_no_article(pages, site):
    site.add("/story", status=403)
    (fetched,) = pages(site.feed_of(f"<link>/story</link><description>{STORY.paragraphs[0]}</description>"))
    assert fetched.outcome is Outcome.BLOCKED


@pytest.mark.parametrize("link", ["", "<link/>", "<link>/</link>", '<guid isPermaLink="false">1</guid>'])
def test_items_with_text_and_no_page_are_articles(pages, site, link):
    stories = [story(number) for number in range(3)]
    items = [
        f"<title>{each.title}</title>{link}<description>{escape(each.text_html)}</description>"
        for each in stories
    ]
    first, again = pages(site.feed_of(*items)), pages(site.feed_of(*reversed(items)))
    assert [each.article.body for each in first] == [each.body for each in stories]
    assert len({each.url for each in first + again}) == 3
    assert {visit.path for visit in site.visits} == {"/robots.txt", "/feed.xml"}


def test_a_click_counters_link_is_judged_by_where_it_ends_up(pages, site, other_site, third_site):
    links = [
        third_site.redirect(f"/link/{n}", site.add(f"/{part}/a", STORY.html()))
        for n, part in enumerate(["news", "shop"])
    ]
    feed = other_site.feed_of(*(f"<link>{link}</link>" for link in links), home=site.url())
    news, shop = pages(feed, include=("/news/*",))
    assert (news.article.url, news.other_outlet) == (site.url("/news/a"), False)
    assert shop.outcome is Outcome.EXCLUDED


def test_an_outlet_may_have_several_domains(pages, site, other_site, third_site):
    link = other_site.redirect(STORY.path, third_site.add(STORY.path, STORY.html()))
    (fetched,) = pages(site.feed_of(f"<link>{link}</link>", home=other_site.url()))
    assert (fetched.article.body, fetched.other_outlet) == (STORY.body, False)


def test_an_aggregators_items_are_other_outlets(pages, site, other_site):
    one, two, three = (other_site.url(each.path) for each in other_site.publish(range(3)))
    site.robots("User-agent: *\nDisallow: /url")
    fetched = pages(site.feed([one, site.redirect("/articles/7", two), f"/url?sa=t&url={three}"]))
    assert [(each.article.url, each.other_outlet) for each in fetched] == [
        (url, True) for url in (one, two, three)
    ]


def test_no_feed_gives_another_outlet_its_text(pages, site, other_site):
    (fetched,) = pages(site.feed_of(f"{SAID}<link>{other_site.url('/gone')}</link>{FULL_TEXT}"))
    assert fetched.outcome is Outcome.NOT_FOUND


@pytest.mark.parametrize("status", [200, 403])
def test_a_feed_that_calls_another_site_its_home_puts_no_text_at_that_address(
    pages, site, other_site, status
):
    link = other_site.add("/story", SHELL, status=status)
    feed = site.feed_of(f"{SAID}<link>{link}</link>{FULL_TEXT}", home=other_site.url())
    (fetched,) = pages(feed)
    assert fetched.article.url.startswith(f"{feed}?item=")
    assert (fetched.article.body, fetched.article.links) == (STORY.body, (link,))


def test_a_strangers_feed_that_a_site_links_to_is_not_read_as_its_own(harvester, site, other_site):
    site.add("/", page("Home", f'<a href="{other_site.feed([STORY], "/rss")}">A friend</a>'))
    assert [link.ruled_out for link in harvester.discover(Source(site.url())).links] == [Outcome.OFF_SITE]
