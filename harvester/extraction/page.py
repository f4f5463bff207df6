"""One page in, one article out."""

from datetime import datetime

from harvester.article import Article, Kind
from harvester.extraction.address import lead_image, own_address
from harvester.extraction.authors import find_authors
from harvester.extraction.blocks import lay_out
from harvester.extraction.body import find_story
from harvester.extraction.dates import find_dates
from harvester.extraction.declared import read_declared
from harvester.extraction.document import parse
from harvester.extraction.language import language_of
from harvester.extraction.title import find_headline


def extract(
    html: bytes | str,
    url: str = "",
    *,
    content_type: str | None = None,
    body_selector: str | None = None,
    fetched: datetime | None = None,
) -> Article:
    """Read the page that was finally served at `url`."""
    tree = parse(html, content_type)
    declared = read_declared(tree)
    layout = lay_out(tree.body or tree.root)
    headline = find_headline(layout, declared)
    story = find_story(layout, headline)
    if body_selector and (chosen := tree.css_first(body_selector)):
        story = lay_out(chosen).blocks
    body = "\n\n".join(block.text for block in story)
    at = headline.at if headline.at is not None else layout.blocks.index(story[0]) if story and not body_selector else 0
    credits = [b for b in layout.blocks[at + 1 : at + 12] + layout.blocks[max(at - 3, 0) : at][::-1] if len(b.text) < 120]
    published, modified = find_dates(tree, declared, credits, url, fetched)
    return Article(
        url=own_address(url, declared),
        kind=Kind.ARTICLE if len(body) > 100 else Kind.LISTING,
        title=headline.text,
        authors=find_authors(tree, declared, credits),
        published=published.value,
        published_from=published.place,
        modified=modified.value,
        modified_from=modified.place,
        body=body,
        language=language_of(body, None),
        image=lead_image(url, declared),
    )
