import pytest

from harvester.extraction import extract
from tests.support.pages import PARAGRAPHS, URL, article_page, json_ld, paragraphs

OPENING = paragraphs(PARAGRAPHS[:2])
TRAILING = f"{OPENING}<p>The shopkeepers on the islands had warned that fresh food […]</p>"


@pytest.mark.parametrize(
    ("head", "text", "kind"),
    [
        (
            "",
            f"{OPENING}<p><a href='https://example.org/a'>Read the full story at Example</a></p>",
            "partial",
        ),
        ("", f"{TRAILING}<p><a href='https://example.org/a'>Continue reading</a></p>", "partial"),
        (json_ld(wordCount=900), OPENING, "partial"),
        (json_ld(wordCount=50), OPENING, "article"),
        ("", f"{OPENING}<p><a href='/more'>Read more</a></p>", "article"),
    ],
)
def test_an_excerpt_is_partial(head, text, kind):
    assert extract(article_page(head, text=text), URL).kind == kind
