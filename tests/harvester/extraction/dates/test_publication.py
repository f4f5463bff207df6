from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.extraction import extract
from harvester.extraction.dates.timestamps import read_timestamp
from tests.support.pages import PARAGRAPHS, TITLE, URL, article_page, headlines, json_ld, page, paragraphs

FETCHED = datetime(2024, 6, 1, 12, tzinfo=UTC)


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def published(html, url=URL):
    article = extract(html, url, fetched=FETCHED)
    return article.published, article.published_from


def test_the_offset_is_kept():
    value, place = published(article_page(json_ld(datePublished="2024-03-09T23:30:00-05:00")))
    assert (value, place) == ("2024-03-09T23:30:00-05:00", "json-ld")
    assert datetime.fromisoformat(value) == datetime(2024, 3, 10, 4, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-03-09", "2024-03-09"),
        ("20240309", "2024-03-09"),
        ("2024-03-09 23:30", "2024-03-09T23:30:00"),
        ("2024-03-09T23:30:00.123Z", "2024-03-09T23:30:00+00:00"),
        ("2024-03-09T23:30:00+0530", "2024-03-09T23:30:00+05:30"),
        ("Sat, 09 Mar 2024 23:30:00 GMT", "2024-03-09T23:30:00+00:00"),
        ("March 9th, 2024 at 11:30 p.m.", "2024-03-09T23:30:00"),
        ("9. März 2024, 12:05 Uhr", "2024-03-09T12:05:00"),
        ("9 de marzo de 2024", "2024-03-09"),
        ("9 juillet 2024", "2024-07-09"),
        ("9 марта 2024", "2024-03-09"),
        ("2024年3月9日 23:30", "2024-03-09T23:30:00"),
        ("09.03.2024", "2024-03-09"),
        ("09.03.24", "2024-03-09"),
        ("03/19/2024", "2024-03-19"),
        ("19/03/2024", "2024-03-19"),
        ("2024-03-09T25:61", "2024-03-09"),
        ("03/04/2024", None),
        ("March 2024", None),
        ("2024-02-30", None),
        ("3 hours ago", None),
    ],
)
def test_spellings(text, expected):
    moment = read_timestamp(text)
    assert (moment and moment.isoformat()) == expected


@given(
    st.datetimes(datetime.fromisoformat("1900-01-01"), datetime.fromisoformat("2099-12-31")),
    st.none() | st.integers(-720, 840).map(lambda minutes: timezone(timedelta(minutes=minutes))),
)
def test_iso_8601_is_read_as_written(moment, zone):
    moment = moment.replace(tzinfo=zone)
    assert read_timestamp(moment.isoformat()).isoformat() == moment.isoformat(timespec="seconds")


@pytest.mark.parametrize(
    ("html", "place"),
    [
        (article_page(meta("article:published_time", "2024-03-09")), "meta article:published_time"),
        (article_page(byline='<span itemprop="datePublished" content="2024-03-09"></span>'), "microdata"),
        (article_page(byline='<p><time datetime="2024-03-09">Saturday</time></p>'), "time element"),
        (article_page("""<script>page = {"publishedAt": "2024-03-09"}</script>"""), "script"),
        (article_page(byline="<p>By Test Author | March 9, 2024</p>"), "text"),
        (article_page(text=paragraphs() + "<p>Posted on 9 March 2024</p>"), "text"),
    ],
    ids=lambda value: value[:30],
)
def test_the_place_is_named(html, place):
    assert published(html) == ("2024-03-09", place)


def test_the_metadata_outranks_digits_in_the_address():
    html = article_page(json_ld(datePublished="2024-03-09"))
    assert published(html, "https://example.com/2019/11/05/ferry") == ("2024-03-09", "json-ld")


def test_the_dateline_outranks_metadata_that_was_renewed():
    head = json_ld(datePublished="2024-03-09")
    assert published(article_page(head, "<p>Published May 2, 2021</p>")) == ("2021-05-02", "text")
    assert published(article_page(head, "<p>March 8, 2024</p>")) == ("2024-03-09", "json-ld")


def test_a_meta_tag_that_only_says_date_gives_way_to_another_day_under_the_headline():
    head = meta("date", "2024-03-11T10:00:00+01:00")
    assert published(article_page(head, "<p>9 March 2024</p>")) == ("2024-03-09", "text")
    assert published(article_page(head, "<p>11 March 2024</p>")) == ("2024-03-11T10:00:00+01:00", "meta date")


def test_the_language_settles_the_order_of_day_and_month():
    french = "<p>La grève des marins s'est terminée mardi à l'aube, après une nuit de négociations.</p>"
    assert published(article_page(byline="<p>03/04/2024</p>", text=french)) == ("2024-04-03", "text")
    assert published(article_page(byline="<p>03/04/2024</p>")) == (None, None)


def test_the_address_gives_only_a_whole_day():
    assert published(article_page(), "https://example.com/2019/11/05/ferry") == ("2019-11-05", "url")
    assert published(article_page(), "https://example.com/2019/7/5/ferry") == ("2019-07-05", "url")
    assert published(article_page(), "https://example.com/2019/11/ferry") == (None, None)
    assert published(article_page(), "https://example.com/2019/11/5-ferries-sail") == (None, None)


@pytest.mark.parametrize(
    "wrong", ["2024-06-01T13:00:00Z", "2024-06-03", "1970-01-01T00:00:00Z", "0001-01-01"]
)
def test_a_date_after_the_fetch_or_from_an_unset_clock_is_passed_over(wrong):
    assert published(article_page(json_ld(datePublished=wrong))) == (None, None)
    html = article_page(json_ld(datePublished=wrong) + meta("date", "2024-03-09"))
    assert published(html) == ("2024-03-09", "meta date")


@pytest.mark.parametrize(
    "html",
    [
        article_page(json_ld(datePublished="2024-03-09", dateModified="2024-03-11")),
        article_page(
            meta("article:published_time", "2024-03-09") + meta("article:modified_time", "2024-03-11")
        ),
        article_page(byline="<p>Published 9 March 2024, updated 11 March 2024</p>"),
        article_page(byline="<p>Updated 11 March 2024</p><p>Published 9 March 2024</p>"),
    ],
    ids=len,
)
def test_published_and_modified_are_both_kept(html):
    article = extract(html, URL)
    assert (article.published, article.modified) == ("2024-03-09", "2024-03-11")


def test_an_article_dated_only_as_updated_says_so():
    assert published(article_page(byline="<p>Updated 11 March 2024</p>")) == ("2024-03-11", "update line")


def test_a_declared_change_is_not_taken_for_publication():
    article = extract(article_page(json_ld(dateModified="2024-03-11")), URL)
    assert (article.published, article.modified) == (None, "2024-03-11")


@pytest.mark.parametrize(
    "html",
    [
        article_page(),
        article_page(text=paragraphs(["The strike began on 9 March 2024 at the port.", *PARAGRAPHS])),
        article_page(
            byline="<figure><img src=a.jpg><figcaption>The port, 9 March 2024</figcaption></figure>"
        ),
        article_page(after="<aside><time datetime='2024-03-09'>9 March 2024</time></aside>"),
        article_page(after="<div id='comments'><p>9 March 2024</p></div>"),
        article_page(after="<article><a href='/b'>Another story</a><p>9 March 2024</p></article>"),
        article_page(
            after="<ul><li><a href='/b'>Council approves a plan for the harbour</a> 9 March 2024</li></ul>"
        ),
        article_page().replace("<header>", "<header><div>Saturday, 1 June 2024</div>"),
        article_page().replace("</header>", "<div>Saturday, 1 June 2024</div></header>"),
    ],
    ids=len,
)
def test_no_date_is_invented(html):
    article = extract(html, URL, fetched=FETCHED)
    assert (article.published, article.modified) == (None, None)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("<aside><ul><li>News</li><li>19.03.2024</li><li>3 minutes</li></ul></aside>", "2024-03-19"),
        ("<div class='sidebar'><p>By Test Author</p><p>19 March 2024</p></div>", "2024-03-19"),
        ("<aside><a href='/b'>Council approves a plan for the harbour</a><p>19.03.2024</p></aside>", None),
    ],
)
def test_an_articles_own_side_column_may_give_its_date(column, expected):
    html = page(f"<article>{column}<div><h2>{TITLE}</h2>{paragraphs()}</div></article>")
    assert published(html)[0] == expected


@pytest.mark.parametrize(
    ("byline", "after", "path"),
    [
        ('<div><time datetime="2024-03-09T10:00:00Z"></time></div>', "", ""),
        ('<div><amp-timeago datetime="2024-03-09T10:00:00Z">3 hours ago</amp-timeago></div>', "", ""),
        ('<div><span class="date" title="2024-03-09 10:00">3 hours ago</span></div>', "", ""),
        ('<div><span data-timestamp="1709978400">3 hours ago</span></div>', "", ""),
        ("", f"{headlines(30)}<div><p>Published</p><p>Mar 9, 2024</p></div>", ""),
        ("", "", "/2024/mar/09/ferry"),
        ("", "", "/20240309/ferry"),
    ],
    ids=range(7),
)
def test_a_date_that_is_not_spelled_out_by_the_headline(byline, after, path):
    assert extract(article_page(byline=byline, after=after), URL + path).published[:10] == "2024-03-09"


@pytest.mark.parametrize(
    "inset",
    [
        "<aside>{}</aside>",
        '<div class="comments">{}</div>',
        '<div><a href="/other">Council approves a new plan for the harbour wall</a>{}</div>',
    ],
)
def test_the_unshown_date_of_something_else_is_not_taken(inset):
    text = paragraphs() + inset.format('<time datetime="2024-03-09"></time>')
    assert extract(article_page(text=text), URL).published is None
