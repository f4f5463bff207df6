import pytest

from harvester.extraction import extract
from harvester.extraction.kinds.removal_notices import is_removal_notice
from tests.support.pages import PARAGRAPHS, URL, article_page, json_ld, page, paragraphs


@pytest.mark.parametrize(
    "html",
    [
        page("<h1>Page not found</h1><p>Try the search.</p>", title="Page not found"),
        article_page(json_ld(), text="<p>Editor’s note: This story was retracted on 3 March 2024.</p>"),
        article_page(
            text="<p>Dieser Artikel wurde aus rechtlichen Gründen entfernt. Wir bitten um Verständnis.</p>"
        ),
        article_page(text="<p>Cet article a été retiré à la demande de son auteur.</p>"),
    ],
    ids=range(4),
)
def test_a_notice_in_place_of_the_article(html):
    assert is_removal_notice(extract(html, URL))


@pytest.mark.parametrize(
    "html",
    [
        page("<h1>Down for maintenance</h1><p>We will be back soon.</p>", title="Down for maintenance"),
        page("<div id='app'></div>"),
        article_page(text="<p>The minister said on Monday that this post has been deleted by mistake.</p>"),
        article_page(text=paragraphs(["This story was retracted, and is kept for the record.", *PARAGRAPHS])),
    ],
    ids=range(4),
)
def test_an_outage_a_brief_or_a_text_that_is_still_there(html):
    assert not is_removal_notice(extract(html, URL))
