"""Pages written by hand, with no classes and no metadata."""

import pytest

from harvester.extraction import extract
from tests.support.pages import BODY, MENU, PARAGRAPHS, TITLE, URL, paragraphs

TEASER = "Officials confirmed the news on Monday, and said that more would follow."


@pytest.mark.parametrize(
    "item",
    [
        "<a href='/{n}'>Council approves plan number {n}</a><br>",
        "<li>Council approves plan number {n}</li>",
        f"<p><a href='/{{n}}'>Council approves plan number {{n}}</a> - {TEASER}</p>",
        f"<h3><a href='/{{n}}'>Council approves plan number {{n}}</a></h3><p>{TEASER}</p>",
    ],
    ids=range(4),
)
def test_the_latest_headlines_after_an_article_are_not_in_it(item):
    latest = "<div><b>Latest headlines</b></div>" + "".join(item.format(n=n) for n in range(5))
    assert extract(f"<h1>{TITLE}</h1>{paragraphs()}{latest}", URL).body == BODY


def test_an_article_goes_on_after_an_inset_of_related_stories():
    inset = "<h3>Related stories</h3><p><a href='/1'>Council approves the plan for the harbour</a></p>"
    html = f"<h1>{TITLE}</h1>{paragraphs(PARAGRAPHS[:5])}{inset}{paragraphs(PARAGRAPHS[5:])}"
    assert extract(html, URL).body == BODY


def test_the_credit_line_gives_its_fields_and_is_no_part_of_the_body():
    credit = "<p>Published March 3, 2024 at 11:30 PM EST by Test Author</p>"
    article = extract(f"<h1>{TITLE}</h1>{credit}{paragraphs()}<p>Copyright 2024 Example News</p>", URL)
    assert article.body == BODY
    assert (article.authors, article.published) == (("Test Author",), "2024-03-03T23:30:00-05:00")


def test_the_headline_may_follow_the_name_of_the_site_and_its_menu():
    html = f"<title>The Gazette</title><h1>The Gazette</h1><ul>{MENU}</ul><h2>{TITLE}</h2>{paragraphs()}"
    article = extract(html, URL)
    assert (article.title, article.body) == (TITLE, BODY)


def test_a_time_element_needs_no_box_of_its_own():
    html = f"<h1>{TITLE}</h1><time datetime='2024-03-09T23:30:00-05:00'>March 9</time>{paragraphs()}"
    assert extract(html, URL).published == "2024-03-09T23:30:00-05:00"


def test_comments_under_their_heading_are_not_in_the_article():
    assert (
        extract(f"<h1>{TITLE}</h1>{paragraphs()}<h3>2 Comments</h3>{paragraphs([TEASER] * 2)}", URL).body
        == BODY
    )


@pytest.mark.parametrize(
    "text",
    [
        f"<div class='video-post'>{paragraphs(PARAGRAPHS[:2])}</div>",
        f"<div class='sidebar-layout'><div class='article-body'>{paragraphs(PARAGRAPHS[:1])}</div></div>",
    ],
    ids=range(2),
)
def test_a_brief_in_a_misleading_box_is_an_article(text):
    assert extract(f"<h1>{TITLE}</h1>{text}", URL).kind == "article"


def test_a_canonical_link_to_a_section_is_ignored_whatever_the_article_is_called():
    url = "https://news.example.com/2024/pool.html"
    assert extract(f"<link rel='canonical' href='/news/'><h1>{TITLE}</h1>{paragraphs()}", url).url == url
