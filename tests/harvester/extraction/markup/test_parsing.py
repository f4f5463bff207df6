import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.extraction import MAX_PAGE_BYTES, PageTooDeep, PageTooLarge, extract
from tests.support.pages import BODY, PARAGRAPHS, URL, article_page, json_ld, paragraphs

FRENCH = "La grève des marins s'est terminée mardi à l'aube, après une nuit de négociations très âpres."


@pytest.mark.parametrize(
    ("encoding", "head", "content_type"),
    [
        ("latin-1", "<meta charset='iso-8859-1'>", None),
        ("latin-1", "<meta http-equiv='Content-Type' content='text/html; charset=iso-8859-1'>", "text/html"),
        ("latin-1", "", "text/html; charset=ISO-8859-1"),
        ("utf-8", "<meta charset='iso-8859-1'>", "text/html; charset=utf-8"),
        ("utf-8", "", "text/html; charset=no-such-thing"),
        ("utf-8-sig", "", None),
        ("utf-16", "", None),
    ],
)
def test_bytes_are_decoded_as_a_browser_would(encoding, head, content_type):
    html = article_page(head, text=f"<p>{FRENCH}</p>").encode(encoding)
    assert extract(html, URL, content_type=content_type).body == FRENCH


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 1100 + "text",
        "<div>" * 100_000,
        "<ul><li>" * 50_000,
        "<table><tr><td>" * 30_000,
        "<span><div></span></div>" * 20_000,
        "<textarea><!--</textarea>" + "<div>" * 400_000,
    ],
    ids=lambda html: html[:20],
)
def test_a_page_too_deep_is_refused(html):
    with pytest.raises(PageTooDeep):
        extract(html)


@pytest.mark.parametrize(
    "html",
    [
        b" " * (MAX_PAGE_BYTES + 1),
        "<br>" * 500_001,
    ],
    ids=lambda html: ascii(html[:12]),
)
def test_a_page_too_large_is_refused(html):
    with pytest.raises(PageTooLarge):
        extract(html)


@pytest.mark.parametrize(
    "after",
    [
        "<div>" * 900,
        "<table>" + "<tr><td><font size=2><a href=/a>a<td><span>b" * 3000 + "</table>",
        "<ul>" + "<li><a href=/a><b>a</a>" * 3000 + "</ul>",
        "<select>" + "<option>a" * 9000 + "</select>",
        "<svg>" + "<path d='M0 0'/><feBlend/>" * 5000 + "</svg>",
        "<script>" + "write('<div>');" * 9000 + "</script>",
    ],
    ids=lambda html: html[:12],
)
def test_a_large_and_sloppy_page_is_read(after):
    assert extract(article_page(after=f"<aside>{after}</aside>")).body == BODY


def test_a_page_may_be_cut_off_anywhere():
    html = b'<html><META charset="utf-8"><p>\xc3\xa9 <!-- a --><a href="/a">b</a>'
    assert {extract(html[:end]).kind for end in range(len(html))} == {"listing"}


def assert_storable(article):
    text = json.dumps(asdict(article), ensure_ascii=False)
    assert "\\u0000" not in text
    assert "\\u001b" not in text
    text.encode()


def test_control_characters_and_lone_surrogates_are_dropped():
    dirt = "\0\ud800\x1b"
    head = json_ld(headline=f"A{dirt} title", author=f"Test{dirt} Author", image=f"/a{dirt}.jpg")
    article = extract(article_page(head, text=paragraphs([f"{PARAGRAPHS[0]}{dirt}"])), URL + dirt)
    assert (article.body, article.authors) == (PARAGRAPHS[0], ("Test Author",))
    assert_storable(article)


FRAGMENTS = st.sampled_from(
    [
        *(
            f"<{end}{tag}>"
            for end in ("", "/")
            for tag in ("p", "div", "h1", "h2", "td", "table", "li", "title")
        ),
        *(
            "<a href=/a>",
            "<span class=date>",
            "<div class=comments>",
            "<frameset>",
            "<time datetime>",
            "<!--",
        ),
        *("<link rel=canonical href=//[>", "<meta name=author content>", "<p class=author>", "By ", "&#0;"),
        *("9 March 2024", "We use cookies on this site. ", *PARAGRAPHS[:2]),
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["@id", "name", "url"]), inner)
    ),
    max_leaves=4,
)
PROPERTIES = [
    "@type",
    "@graph",
    "@id",
    "articleBody",
    "author",
    "datePublished",
    "headline",
    "image",
    "publisher",
]


@given(
    st.lists(FRAGMENTS | st.text(max_size=5), max_size=40).map("".join) | st.binary(),
    st.just(URL) | st.text(),
)
def test_any_markup_gives_a_storable_article(html, url):
    assert_storable(extract(html, url))


@given(st.dictionaries(st.sampled_from(PROPERTIES), JSON))
def test_any_json_ld_leaves_the_body_alone(properties):
    assert extract(article_page(json_ld(**properties)), URL).body == BODY


@pytest.mark.parametrize("script", ["{broken", '{"a":' * 5000, '{"a": ' + "9" * 5000 + "}"], ids=len)
def test_json_ld_that_does_not_parse_is_ignored(script):
    assert extract(article_page(f"<script type='application/ld+json'>{script}</script>")).body == BODY


def test_extraction_imports_no_crawler():
    code = "import sys, harvester.extraction; print({'scrapy', 'twisted', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
