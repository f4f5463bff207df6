import pytest

from harvester.extraction import extract
from tests.support.pages import PARAGRAPHS, TITLE, URL, json_ld, page, paragraphs

UPDATES = [
    {"@type": "BlogPosting", "headline": f"Update {n}", "articleBody": text}
    for n, text in enumerate(PARAGRAPHS[1:])
]
HEAD = json_ld(**{"@type": "LiveBlogPosting", "liveBlogUpdate": UPDATES})


@pytest.mark.parametrize("shown", [0, 1, 3, 6])
def test_each_update_is_in_the_body_once(shown):
    article = extract(page(f"<h1>{TITLE}</h1><div>{paragraphs(PARAGRAPHS[:shown])}</div>", HEAD), URL)
    assert article.kind == "article"
    assert [article.body.count(text) for text in PARAGRAPHS] == [min(shown, 1), 1, 1, 1, 1, 1]


def test_an_update_that_the_page_lacks_comes_with_its_heading():
    body = extract(page(f"<h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p>", HEAD), URL).body
    assert body.split("\n\n")[:3] == [PARAGRAPHS[0], "Update 0", PARAGRAPHS[1]]


def test_posts_that_are_articles_with_an_h1_are_all_kept():
    posts = "".join(
        f"<article><h1>Update {n}</h1><p>{text}</p></article>" for n, text in enumerate(PARAGRAPHS)
    )
    head = json_ld(**{"@type": "LiveBlogPosting"})
    body = extract(page(f"<main><h1>{TITLE}</h1>{posts}</main>", head), URL).body
    assert all(text in body for text in PARAGRAPHS)


def test_the_share_links_of_undated_posts_make_no_listing():
    posts = "".join(
        f'<li><h3>Update {n}</h3><p>{text}</p><a href="#post-{n}">Copy link</a></li>'
        for n, text in enumerate(PARAGRAPHS)
    )
    assert extract(page(f"<main><h1>{TITLE}</h1><ol>{posts}</ol></main>"), URL).kind == "article"
