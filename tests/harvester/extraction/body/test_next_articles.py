import pytest

from harvester.extraction import extract
from tests.support.pages import BODY, PARAGRAPHS, TITLE, URL, page, paragraphs

NEXT_TITLE = "Library extends its opening hours through the winter"
NEXT = paragraphs(
    [
        f"The library stays open late in week {n} of the winter, its trustees said on Monday." * 2
        for n in range(9)
    ]
)
TEMPLATES = {
    "articles": "<article><h1>{}</h1><div class='text'>{}</div></article>",
    "wrapped articles": "<div class='item'><article><header><h1>{}</h1></header>{}</article></div>",
    "divs": "<div class='post'><h1>{}</h1><div class='text'>{}</div></div>",
    "dated sections": "<section><h1>{}</h1><div>9 March 2024</div>{}</section>",
    "one box": "<h1>{}</h1><div>By Test Author</div>{}",
    "headlines outside": "<h1>{}</h1><time>9 March 2024</time><article>{}</article>",
    "no h1": "<article class='post'><h2>{}</h2>{}</article>",
}


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
@pytest.mark.parametrize("count", [2, 6])
def test_a_longer_next_article_is_left_out(template, count):
    own = PARAGRAPHS[:count]
    article = extract(
        page(f"<main>{template.format(TITLE, paragraphs(own))}{template.format(NEXT_TITLE, NEXT)}</main>"),
        URL,
    )
    assert (article.kind, article.title, article.body) == ("article", TITLE, "\n\n".join(own))


def test_the_next_article_may_have_a_lesser_heading():
    html = f"<article><h1>{TITLE}</h1>{paragraphs()}</article><article><h2>{NEXT_TITLE}</h2>{NEXT}</article>"
    assert extract(page(html), URL).body == BODY


@pytest.mark.parametrize(
    "layout",
    [
        "<section><h1>{}</h1>{}<section><h1>What it means for the islands</h1>{}</section></section>",
        "<section><h1>{}</h1>{}</section><section><h1>What it means for the islands</h1>{}</section>",
        "<article><div><h1>{}</h1>{}</div><div><h1>What it means for the islands</h1>{}</div></article>",
        "<div><h1>{}</h1>{}</div><div><h1>Background</h1>{}</div>",
        "<h1>{}</h1>{}<h1>What it means for the islands</h1>{}",
    ],
)
def test_sections_with_an_h1_are_one_article(layout):
    html = page(
        f"<main>{layout.format(TITLE, paragraphs(PARAGRAPHS[:4]), paragraphs(PARAGRAPHS[4:]))}</main>"
    )
    article = extract(html, URL)
    assert article.title == TITLE
    assert all(paragraph in article.body for paragraph in PARAGRAPHS)


def test_a_signed_twin_of_the_articles_box_is_the_next_article():
    own = f'<div class="story"><h1>{TITLE}</h1>{paragraphs()}</div>'
    following = f'<div class="story"><h2>{NEXT_TITLE}</h2><div>By Ann Lee</div>{NEXT}</div>'
    assert extract(page(f"<main>{own}{following}</main>"), URL).body == BODY
