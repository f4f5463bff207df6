import pytest

from harvester.extraction import extract
from tests.support.pages import paragraphs

POST = "Ferries again (2)"


@pytest.mark.parametrize(
    ("title", "masthead"),
    [
        (f"{POST} @ Quay notes :: The Example Network of Blogs ::", "<h1>The Example Network of Blogs</h1>"),
        (
            f"{POST} - Quay notes - Notes from a small harbour town",
            "<h1>Notes from a small harbour town</h1>",
        ),
        (f"{POST} | Notes from a small town", "<h1 class='site-logo'>Notes from a small town</h1>"),
    ],
)
def test_a_masthead_is_not_the_title(title, masthead):
    head = f"<title>{title}</title><meta property='og:site_name' content='Quay notes'>"
    html = f"{head}<div>{masthead}</div><div><h2><a href='/post/39'>{POST}</a></h2>{paragraphs()}</div>"
    assert extract(html).title == POST
