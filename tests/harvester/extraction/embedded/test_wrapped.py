import pytest

from harvester.extraction import extract
from tests.support.pages import BODY, PARAGRAPHS, TITLE, URL, article_page, json_ld, page, paragraphs

STORY = f"<h1>{TITLE}</h1><div>March 9, 2024</div>{paragraphs()}"
UNUSED = "<template><p>Your comment has been sent to our moderators, who will read it shortly.</p></template>"
WRAPPED = {
    "noscript": f"<div id='app'></div><noscript><article>{STORY}</article></noscript>",
    "shadow": f"<news-story><template shadowrootmode='open'>{UNUSED}{STORY}</template></news-story>",
    "nested shadows": "<news-app><template shadowrootmode='open'><news-story>"
    f"<template shadowrootmode='closed'>{STORY}</template></news-story></template></news-app>",
}


@pytest.mark.parametrize("content", WRAPPED.values(), ids=WRAPPED)
def test_a_wrapped_story_is_read_with_its_headline_and_date(content):
    found = extract(page(content), URL)
    assert (found.kind, found.title, found.published, found.body) == ("article", TITLE, "2024-03-09", BODY)


@pytest.mark.parametrize(
    "content",
    [
        f"<template>{STORY}</template>",
        "<noscript><h1>This site works best in a modern browser</h1>"
        + "<p>Open the settings of your browser, find the switch for JavaScript, and turn it on.</p>" * 9
        + "</noscript>",
    ],
    ids=["template", "plea"],
)
def test_other_unshown_text_is_no_story(content):
    assert extract(page(content), URL).kind == "listing"


def test_a_paid_text_stays_wrapped():
    text = f"{paragraphs(PARAGRAPHS[:1])}<noscript>{paragraphs(PARAGRAPHS[1:])}</noscript>"
    assert extract(article_page(text=text), URL).body == BODY
    assert extract(article_page(json_ld(isAccessibleForFree=False), text=text), URL).body == PARAGRAPHS[0]
