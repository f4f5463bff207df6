import gzip
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from harvester import Outcome, Source
from tests.support.sites import Reply, page, story

STORY = story(1)


def test_an_article_is_where_it_was_finally_served(harvester, site):
    site.add("/story", STORY.html())
    fetched = harvester.fetch(site.redirect("/short", "/story?id=7&utm_source=feed#top", 301))
    assert fetched.url == fetched.article.url == site.url("/story?id=7")
    assert (fetched.article.body, fetched.problem) == (STORY.body, None)


@pytest.mark.parametrize(
    ("status", "outcome", "transient"),
    [
        (404, Outcome.NOT_FOUND, False),
        (410, Outcome.NOT_FOUND, False),
        (401, Outcome.BLOCKED, False),
        (403, Outcome.BLOCKED, False),
        (451, Outcome.BLOCKED, False),
        (500, Outcome.SERVER_ERROR, True),
        (503, Outcome.SERVER_ERROR, True),
        (429, Outcome.RATE_LIMITED, True),
    ],
)
def test_an_error_page_is_no_article_whatever_it_holds(harvester, site, status, outcome, transient):
    fetched = harvester.fetch(site.add("/story", STORY.html(), status=status))
    assert (fetched.article, fetched.problem.outcome, fetched.problem.transient) == (None, outcome, transient)
    assert site.hits("/story") == 1


@pytest.mark.parametrize("status", [200, 403, 503])
def test_a_bot_check_is_blocked(harvester, site, status):
    check = page("Just a moment...", "<p>Enable JavaScript and cookies to continue</p>")
    assert harvester.fetch(site.add("/story", check, status=status)).problem.outcome is Outcome.BLOCKED


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b"%PDF-1.7", "application/pdf"),
        (b"%PDF-1.7", "text/html"),
        (b"0" * (11 << 20), "video/mp4"),
        (b"{}", "application/json"),
        (STORY.body, "text/plain"),
    ],
    ids=range(5),
)
def test_files_are_not_articles(harvester, site, body, content_type):
    assert (
        harvester.fetch(site.add("/file", body, content_type=content_type)).problem.outcome
        is Outcome.NOT_HTML
    )


def test_html_without_its_type_is_read(harvester, site):
    assert harvester.fetch(site.add("/story", STORY.html(), content_type="")).article.title == STORY.title


def test_a_compressed_page_in_the_charset_of_its_header(harvester, site):
    html = STORY.html().replace('<meta charset="utf-8">', "").replace(STORY.title, "Новый мост открыт")
    reply = {"content_type": "text/html; charset=koi8-r", "headers": {"Content-Encoding": "gzip"}}
    url = site.add("/story", gzip.compress(html.encode("koi8-r")), **reply)
    assert harvester.fetch(url).article.title == "Новый мост открыт"


def test_an_address_with_accents_and_spaces(harvester, site):
    site.add("/caf%C3%A9%20noir", STORY.html())
    assert harvester.fetch(site.url("/café noir")).article


def test_a_section_page_gives_its_links(harvester, site):
    stories = [story(number) for number in range(20)]
    source = Source(site.url(), exclude=("*-19",))
    fetched = harvester.fetch(site.front_page(stories, "/politics"), source)
    assert fetched.problem.outcome is Outcome.LISTING
    assert [link.url for link in fetched.links] == [site.url(each.path) for each in stories]
    assert [link.ruled_out for link in fetched.links] == [None] * 19 + [Outcome.EXCLUDED]


def test_the_sources_selector_chooses_the_body(harvester, site):
    url = site.add("/story", STORY.html())
    article = harvester.fetch(url, Source(site.url(), body_selector="article p:last-child")).article
    assert article.body == STORY.paragraphs[-1]


def test_a_redirect_to_another_outlet_is_not_credited(harvester, site, other_site):
    url = site.redirect("/story", other_site.add("/theirs", STORY.html()))
    assert harvester.fetch(url, Source(site.url())).problem.outcome is Outcome.OFF_SITE
    assert harvester.fetch(url).article.url == other_site.url("/theirs")


def test_a_redirect_to_a_consent_host_is_blocked(harvester, site):
    url = site.redirect("/story", f"http://consent.localhost:{site.port}/wall")
    assert harvester.fetch(url, Source(site.url())).problem.outcome is Outcome.BLOCKED
    assert site.hits("/wall") == 0


def test_patterns_hold_before_and_after_a_redirect(harvester, site):
    source = Source(site.url(), exclude=("*/sport/*",))
    match = site.add("/sport/match", STORY.html())
    assert harvester.fetch(match, source).problem.outcome is Outcome.EXCLUDED
    assert not site.visits
    assert harvester.fetch(site.redirect("/short", match), source).problem.outcome is Outcome.EXCLUDED


def test_a_page_that_only_refreshes_is_a_redirect(harvester, site):
    site.add("/story", STORY.html())
    url = site.add("/old", page("Moved", "", '<meta http-equiv="refresh" content="0; url=/story">'))
    assert harvester.fetch(url).article.url == site.url("/story")


def test_a_cookie_lasts_for_one_chain_of_redirects(harvester, site):
    bounce = Reply(status=302, headers={"Location": "/story", "Set-Cookie": "seen=1; Path=/"})
    url = site.add(
        "/story", lambda visit: Reply(STORY.html()) if visit.headers["Cookie"] == "seen=1" else bounce
    )
    assert harvester.fetch(url).article and harvester.fetch(url).article
    assert site.hits("/story") == 4


def test_a_host_that_a_browser_would_refuse_is_a_problem_and_no_error(harvester, site):
    url = "http://localhost.1/story"
    for problem in (
        harvester.fetch(site.redirect("/short", url)).problem,
        harvester.discover(Source(url)).problem,
    ):
        assert problem.outcome is Outcome.REFUSED_ADDRESS


def test_a_refusal_names_the_limit(harvester, site):
    url = site.add("/story", "<html>" + "<br>" * 500_001)
    assert harvester.fetch(url).problem.message == f"{url} has more than 500,000 tags."


@pytest.mark.parametrize("status", [200, 404])
def test_a_page_carries_its_response_as_served(harvester, site, status):
    html, before = STORY.html().encode(), datetime.now(UTC)
    url = site.add("/story", gzip.compress(html), status=status, headers={"content-ENCODING": "gzip"})
    (served,) = harvester.fetch(site.redirect("/short", url)).responses
    assert (served.url, served.status, served.body) == (url, status, html)
    assert ("content-ENCODING", "gzip") in served.headers
    assert before <= served.served_at <= datetime.now(UTC)


REFRESH = """<meta http-equiv="Refresh" content="0;URL='/story'">"""
SCRIPT = '<script>window.location.replace("/story")</script>'


@pytest.mark.parametrize(
    "hop",
    [
        Reply(f"{SCRIPT}<noscript>{REFRESH}</noscript>"),
        Reply(f'<script src="/count.js"></script>{SCRIPT}<noscript>{REFRESH}</noscript>'),
        Reply(page("One moment", '<script>location.href = "\\/story";</script>')),
        Reply(page("One moment", "<a href='/'>Home</a>" * 3000, REFRESH)),
        Reply(page("One moment", ""), headers={"Refresh": "1; url=/story"}),
    ],
    ids=range(5),
)
def test_a_page_that_only_sends_the_reader_on_is_followed(harvester, site, hop):
    site.add("/story", STORY.html())
    assert harvester.fetch(site.add("/hop", lambda _: hop)).article.url == site.url("/story")


@pytest.mark.parametrize(
    "html",
    [
        STORY.html(f"<noscript>{REFRESH}</noscript>"),
        STORY.html('<meta http-equiv="refresh" content="300; url=/story">'),
        page("App", f'<script src="/app.js"></script>{SCRIPT}'),
    ],
    ids=range(3),
)
def test_an_article_or_a_script_shell_is_not_left_for_an_address_in_it(harvester, site, html):
    assert harvester.fetch(site.add("/page", html)).url == site.url("/page")


def test_a_page_that_refreshes_itself_for_a_cookie_is_asked_again(harvester, site):
    gate = Reply(
        page("Wait", "", '<meta http-equiv="refresh" content="0">'), headers={"Set-Cookie": "seen=1"}
    )
    url = site.add("/story", lambda visit: Reply(STORY.html()) if visit.headers["Cookie"] else gate)
    assert harvester.fetch(url).article.body == STORY.body


@pytest.mark.parametrize(("status", "kind", "pages"), [(200, "article", 3), (500, "partial", 2)])
def test_an_article_in_several_pages_is_whole_or_marked_partial(harvester, site, status, kind, pages):
    parts = [replace(STORY, paragraphs=STORY.paragraphs[start : start + 2]) for start in (0, 2, 4)]
    site.add(STORY.path, parts[0].html(f'<link rel="next" href="{STORY.path}?page=2">'))
    site.add(f"{STORY.path}?page=2", parts[1].html('<link rel="next" href="?page=3">'))
    site.add(f"{STORY.path}?page=3", parts[2].html(), status=status)
    fetched = harvester.fetch(site.url(STORY.path))
    assert (fetched.url, fetched.outcome, len(fetched.responses)) == (site.url(STORY.path), kind, pages)
    assert fetched.article.body == "\n\n".join(STORY.paragraphs[: 2 * pages])
