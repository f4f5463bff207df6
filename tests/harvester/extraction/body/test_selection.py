import pytest

from harvester.errors import HarvesterError
from harvester.extraction import check_selector, extract
from tests.support.pages import (
    BODY,
    PARAGRAPHS,
    TITLE,
    URL,
    article_page,
    headlines,
    json_ld,
    page,
    paragraphs,
    teasers,
)

OTHER = "This sentence has nothing to do with the ferries, although it is long enough to pass for prose."
COMMENTS = "".join(
    f"<div><a href='/user/{n}'>reader {n}</a><p>{OTHER} {OTHER} {n}</p></div>" for n in range(12)
)


def test_the_body_keeps_its_paragraphs():
    assert extract(article_page(), URL).body == BODY


@pytest.mark.parametrize(
    "inset",
    [
        f"<figure><img src='a.jpg'><figcaption>{OTHER}</figcaption></figure>",
        f"<div><img src='a.jpg'><div>{OTHER}</div></div>",
        f"<p><span class='photo-caption'>{OTHER}</span></p>",
        f"<div class='newsletterBox'><p>{OTHER}</p></div>",
        f"<aside><p>{OTHER}</p></aside>",
        f"<p hidden>{OTHER}</p><p style='display: none'>{OTHER}</p>",
        f"<script>var text = '{OTHER}'</script><style>p {{ color: red }}</style><!-- {OTHER} -->",
        "<p>Advertisement</p>",
        "<p>Read more: the council approves a plan for the harbour</p>",
        "<p>A boat at the quay. Photo: Test Photographer</p>",
        teasers(1),
        headlines(3),
    ],
)
def test_an_inset_is_left_out(inset):
    text = paragraphs(PARAGRAPHS[:3]) + inset + paragraphs(PARAGRAPHS[3:])
    assert extract(article_page(text=text), URL).body == BODY


@pytest.mark.parametrize(
    "latest",
    [
        f"<h2>Latest headlines</h2>{headlines()}",
        f"<div><h2>Latest headlines</h2>{headlines()}</div>",
        f"<section><h2>More news</h2>{teasers(2)}</section>",
        "<p>Sign up for our morning newsletter and never miss a story.</p>",
    ],
)
def test_what_follows_the_article_in_its_own_box_is_left_out(latest):
    assert extract(article_page(text=paragraphs() + latest), URL).body == BODY


@pytest.mark.parametrize(
    "after", [headlines(), f"<div>{teasers()}</div>", f"<div id='comments'>{COMMENTS}</div>"], ids=len
)
def test_longer_text_after_the_article_is_left_out(after):
    assert extract(article_page(after=after), URL).body == BODY


def test_subheadings_lists_quotations_and_tables_are_kept():
    middle = (
        "<h2>What was agreed</h2><ul><li>Higher pay</li><li>Shorter shifts</li></ul>"
        "<blockquote><p>We are glad.</p></blockquote>"
        "<figure><table><tr><th>Year</th><th>Rise</th></tr><tr><td>2025</td><td>2%</td></tr></table></figure>"
    )
    body = extract(article_page(text=paragraphs(PARAGRAPHS[:3]) + middle + paragraphs(PARAGRAPHS[3:]))).body
    kept = ["What was agreed", "Higher pay", "Shorter shifts", "We are glad.", "Year | Rise", "2025 | 2%"]
    assert body.split("\n\n") == PARAGRAPHS[:3] + kept + PARAGRAPHS[3:]


def test_inline_markup_neither_splits_nor_joins_words():
    text = "<p>The <b>fer</b>ry <i>strike</i> <a href='/x'>ended</a>\n on Tues&shy;day &amp; all.</p>"
    body = extract(article_page(text=text + paragraphs())).body
    assert body.startswith("The ferry strike ended on Tuesday & all.\n\n")


def test_line_breaks_part_paragraphs():
    html = page(f"<table><tr><td><h1>{TITLE}</h1>{'<br><br>'.join(PARAGRAPHS)}</td></tr></table>")
    assert extract(html).body == BODY


def test_an_article_split_over_boxes_is_joined():
    parts = (
        f"<div><div class='text'>{paragraphs(part)}</div></div>" for part in (PARAGRAPHS[:1], PARAGRAPHS[1:])
    )
    assert extract(article_page(text=headlines(15).join(parts))).body == BODY


@pytest.mark.parametrize(
    "name", ["sidebar-layout", "has-comments", "video-post", "tag-social-media", "css-1ad2"]
)
def test_a_misleading_name_does_not_hide_the_article(name):
    assert extract(page(f"<h1>{TITLE}</h1><div class='{name}'>{paragraphs()}</div>")).body == BODY


def test_the_next_article_on_an_endless_page_is_left_out():
    second = f"<article><h1>Another story</h1><div>{paragraphs([OTHER] * 12)}</div></article>"
    assert extract(article_page(after=second)).body == BODY


def test_a_page_built_by_javascript_gives_the_article_in_its_json_ld():
    article = extract(page("<div id='root'></div>", json_ld(articleBody=BODY)), URL)
    assert (article.kind, article.body) == ("article", BODY)


def test_a_selector_chooses_the_body():
    html = article_page(
        after=f"<div class='own'><div class='own'>{OTHER}</div></div><p class='own'>The end.</p>"
    )
    article = extract(html, URL, body_selector=".own")
    assert (article.title, article.body) == (TITLE, f"{OTHER}\n\nThe end.")


def test_a_selector_that_matches_nothing_is_ignored():
    assert extract(article_page(), URL, body_selector="#redesigned").body == BODY


@pytest.mark.parametrize("selector", ["div[", "", "//div[@id='a']", "p >", "\ud800"], ids=ascii)
def test_a_selector_that_does_not_parse_is_refused(selector):
    with pytest.raises(HarvesterError, match="not a valid CSS selector"):
        check_selector(selector)
