from datetime import UTC, datetime, timedelta

import pytest

from harvester import Outcome, Source
from harvester.discovery.survey import other_spellings
from tests.support.sites import page, story

OLD = datetime(2009, 5, 1, tzinfo=UTC)
ONE, TWO, THREE, FOUR = (story(number) for number in range(4))


@pytest.fixture
def wanted(harvester):
    """The paths of the links that a source gives and that are to be fetched."""

    def discover(url, **settings):
        found = harvester.discover(Source(url, **settings))
        assert found.problem is None
        return ["/" + link.url.split("/", 3)[3] for link in found.links if not link.ruled_out]

    return discover


def test_a_feed_gives_all_that_it_lists_however_old(harvester, site):
    stories = [story(number, published=OLD) for number in range(3)]
    found = harvester.discover(Source(site.feed(stories)))
    assert [(link.url, link.date, link.archive) for link in found.links] == [
        (site.url(each.path), OLD, False) for each in stories
    ]
    assert (found.name, found.channels) == (site.name, (site.url("/feed.xml"),))


def test_an_empty_feed_is_no_problem(wanted, site):
    assert wanted(site.feed([])) == []


def test_spellings_of_one_article_are_one_link(wanted, site):
    assert wanted(site.feed(["/a?utm_source=rss", "/a#comments", "/a/", "/a/amp"])) == ["/a"]


def test_links_are_relative_to_where_a_feed_was_finally_served(wanted, site):
    site.add("/new/feed", "<rss><channel><item><link>story</link></item></channel></rss>")
    assert wanted(site.redirect("/feed", "/new/feed")) == ["/new/story"]


def test_a_home_page_gives_its_feed_and_sitemaps_and_not_its_links(wanted, site):
    site.front_page([FOUR], feed=site.feed([ONE], "/odd/place"))
    site.sitemap([ONE, TWO], "/maps/news.xml.gz", content_type="text/html")
    site.sitemap([THREE], "/sitemap.xml?page=2")
    site.robots(f"Sitemap: /maps/news.xml.gz\nSitemap: {site.url('/sitemap.xml?page=2')}")
    assert sorted(wanted(site.url())) == sorted([ONE.path, TWO.path, THREE.path])


@pytest.mark.parametrize("path", ["/feed", "/rss.xml", "/index.xml", "/sitemap.xml", "/news-sitemap.xml"])
def test_the_usual_paths_are_tried(wanted, site, path):
    site.front_page()
    site.add("/rss", page("Our feeds", "A page, which is no feed."))
    (site.sitemap if "sitemap" in path else site.feed)([ONE], path)
    assert wanted(site.url()) == [ONE.path]


def test_a_feed_in_an_ordinary_link_is_found_and_a_comments_feed_is_not(wanted, site):
    comments = (
        f'<link rel="alternate" type="application/rss+xml" href="{site.feed([TWO], "/comments/feed")}">'
    )
    site.add("/", page("Home", f'<a href="{site.feed([ONE], "/arc/rss/all")}">RSS</a>', comments))
    assert wanted(site.url()) == [ONE.path]


def test_a_blocked_home_page_still_leaves_the_feed(harvester, wanted, site):
    site.add("/", status=403)
    assert harvester.discover(Source(site.url())).problem.outcome is Outcome.BLOCKED
    site.feed([ONE])
    assert wanted(site.url()) == [ONE.path]


def test_without_listings_front_and_section_pages_are_read_to_a_depth(wanted, site):
    site.front_page([ONE], sections=["/world", "/login", "/tag/x"])
    site.front_page([TWO], "/world", sections=["/world/asia"])
    site.front_page([THREE], "/world/asia", sections=["/world/asia/japan"])
    site.front_page([FOUR], "/world/asia/japan")
    assert wanted(site.url()) == [ONE.path, TWO.path, THREE.path]
    assert site.hits("/login") == site.hits("/tag/x") == site.hits(ONE.path) == 0


def test_sections_are_read_within_a_budget(wanted, site):
    site.front_page([ONE], sections=[f"/desk{number}" for number in range(100)])
    wanted(site.url())
    assert sum(visit.path.startswith("/desk") for visit in site.visits) == 10


def test_links_to_articles_are_told_from_the_rest(wanted, site, other_site):
    stories = ["/2024/05/budget", "/a/1234567", "/?p=42", "/world/four-words-or-more"]
    others = [
        "/about-us",
        "/author/some-long-pen-name",
        "/files/a-b-c-d.pdf",
        "/2024/05/",
        other_site.url(ONE.path),
    ]
    anchors = "".join(
        f'<a href="{link}">More</a>' for link in [*stories, *others, "mailto:a@example.com", "#top"]
    )
    site.add("/", page("Home", f'{anchors}<a href="/x">A headline of several words and letters</a>'))
    assert wanted(site.url()) == [*stories, "/x"]


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("<h2><a href='pool'>Pool to close</a></h2>", "/pool"),
        ("<h2>Pool to close</h2><a href='pool'>Read more</a>", "/pool"),
        ("<li><a href='pool'>Pool to close</a>", "/pool"),
        ("<li><a href='pool.html'>pool.html</a>", "/pool.html"),
        ("<a href='pool'>渡轮罢工于周二上午结束</a>", "/pool"),
        ("<a href='show?mod=article&id=7'>More</a>", "/show?mod=article&id=7"),
    ],
    ids=range(6),
)
def test_a_plain_front_page_gives_its_articles(wanted, site, link, path):
    site.add("/", page("Home", f"<a href='/weather'>Weather</a>{link}"))
    assert wanted(site.url()) == [path]


def test_an_abandoned_feed_does_not_hide_the_front_page(wanted, site):
    site.front_page([TWO], feed=site.feed([(ONE.path, OLD)]))
    assert wanted(site.url()) == [ONE.path, TWO.path]


@pytest.mark.parametrize(
    ("body", "content_type", "outcome"),
    [
        (page("Parked", "<p>Nothing here.</p>"), "text/html", Outcome.NO_ARTICLES),
        (page("Just a moment...", "Enable JavaScript and cookies to continue"), "text/html", Outcome.BLOCKED),
        ("%PDF-1.7", "application/pdf", Outcome.NOT_HTML),
    ],
    ids=range(3),
)
def test_a_source_that_gives_nothing_says_why(harvester, site, body, content_type, outcome):
    assert (
        harvester.discover(Source(site.add("/", body, content_type=content_type))).problem.outcome is outcome
    )


def test_a_mistyped_feed_is_not_found_and_nothing_else_is_tried(harvester, site):
    site.front_page(feed=site.feed([ONE]))
    assert harvester.discover(Source(site.url("/fede.xml"))).problem.outcome is Outcome.NOT_FOUND


def test_a_section_keeps_to_its_feed(wanted, site):
    site.front_page([ONE], "/sport", feed=site.feed([TWO], "/rss/sport.xml"))
    site.sitemap([THREE])
    assert wanted(site.url("/sport")) == [TWO.path]


def test_a_section_without_a_feed_of_its_own_keeps_to_its_links(wanted, site):
    match = story(9)
    match.path = "/sport/the-match-was-drawn"
    site.front_page([match, ONE], "/sport", feed=site.feed([TWO]))
    assert wanted(site.url("/sport")) == [match.path]


def test_an_article_gives_itself_and_is_not_fetched_for_each_poll(harvester, site):
    source = Source(site.add(ONE.path, ONE.html(f'<link rel="alternate" href="{site.feed([TWO])}">')))
    first = harvester.discover(source)
    assert [link.url for link in first.links] == [source.url]
    assert harvester.discover(source, first.memory).links == first.links
    assert site.hits(ONE.path) == 1


def test_a_sitemaps_entry_on_another_domain_is_ruled_out(harvester, site, other_site):
    found = harvester.discover(Source(site.sitemap([ONE.path, other_site.url("/a"), other_site.url("/b")])))
    assert [link.ruled_out for link in found.links] == [None, Outcome.OFF_SITE, Outcome.OFF_SITE]


def test_a_feed_service_speaks_for_its_outlet(harvester, site, other_site, third_site):
    site.publish([0])
    items = "".join(f"<item><link>{url}</link></item>" for url in (site.url(ONE.path), third_site.url("/a")))
    hosted = other_site.add("/gazette", f"<rss><channel><link>{site.url()}</link>{items}</channel></rss>")
    for source in (Source(hosted), Source(site.front_page(feed=hosted))):
        own, foreign = harvester.discover(source).links
        assert harvester.fetch(own.url, source).article
        assert [harvester.fetch(link, source).other_outlet for link in (own, foreign)] == [False, True]


def test_a_domain_that_has_moved_is_followed(harvester, site, other_site):
    source = Source(
        site.redirect("/", other_site.front_page(feed=other_site.feed(other_site.publish([1]))), 301)
    )
    (link,) = harvester.discover(source, harvester.discover(source).memory).links
    assert link.ruled_out is None and harvester.fetch(link.url, source).article


@pytest.mark.parametrize(
    ("url", "outcome", "spellings"),
    [
        ("https://example.com/", Outcome.UNREACHABLE, ["https://www.example.com/", "http://example.com/"]),
        ("https://example.com/", Outcome.BAD_CERTIFICATE, ["https://www.example.com/"]),
        ("https://example.com/", Outcome.TIMEOUT, []),
        ("https://example.com/feed", Outcome.UNREACHABLE, []),
    ],
)
def test_other_spellings_of_a_bare_domain(url, outcome, spellings):
    assert other_spellings(url, outcome) == spellings


@pytest.mark.parametrize(
    ("settings", "paths"),
    [
        ({"include": ("*/news/*",)}, ["/news/a", "/news/live"]),
        ({"exclude": ("/Sport/*",)}, ["/news/a", "/news/live"]),
        ({"include": ("*/news/*",), "exclude": ("*live",)}, ["/news/a"]),
    ],
)
def test_patterns(wanted, site, settings, paths):
    assert wanted(site.feed(["/news/a", "/news/live", "/sport/b"]), **settings) == paths


def test_a_named_sitemap_gives_everything_newest_first_and_a_found_one_marks_its_archive(harvester, site):
    url = site.sitemap(["/undated", ("/old", OLD), ("/new", datetime.now(UTC) - timedelta(hours=30))])
    in_order = [site.url(path) for path in ("/new", "/old", "/undated")]
    for source, archive in ((url, [False, False, False]), (site.front_page(), [False, True, True])):
        links = harvester.discover(Source(source)).links
        assert [(link.url, link.archive) for link in links] == list(zip(in_order, archive, strict=True))


def test_a_found_sitemap_gives_its_newest_entries(wanted, site):
    site.sitemap([(f"/{number}", OLD + timedelta(number)) for number in range(2500)])
    assert wanted(site.front_page()) == [f"/{number}" for number in range(2499, 499, -1)]


def test_an_index_that_lists_itself_ends(wanted, site):
    assert wanted(site.sitemap(["/sitemap.xml", site.sitemap([ONE], "/child.xml")], index=True)) == [ONE.path]
    assert site.hits("/sitemap.xml") == 1


def test_a_feed_may_be_larger_than_a_page(wanted, site):
    assert wanted(site.add("/feed", f"<rss><!--{' ' * (11 << 20)}--><item><link>/a</link></item></rss>")) == [
        "/a"
    ]


def test_a_page_that_lists_the_feeds_is_read(wanted, site):
    site.add("/", page("Home", '<a href="/about/feeds">RSS</a>'))
    site.add("/about/feeds", page("Feeds", f'<a href="{site.feed([ONE], "/rss/world.xml")}">World</a>'))
    assert wanted(site.url()) == [ONE.path]
