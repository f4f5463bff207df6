"""One page in, one article out."""

from collections import Counter
from datetime import datetime

from harvester.article import Article, Kind
from harvester.extraction.blocks import lay_out
from harvester.extraction.document import parse
from harvester.extraction.language import language_of
from harvester.urls import clean_url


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
    root = (body_selector and tree.css_first(body_selector)) or tree.body or tree.root
    prose = [b for b in lay_out(root).blocks if b.linked * 2 < len(b.text) and b.box.tag != "h1"]
    sizes = Counter()
    for block in prose:
        sizes[block.box.parent] += len(block.text)
    best = max(sizes, key=sizes.get, default=None)
    body = "\n\n".join(block.text for block in prose if block.box.parent is best)
    heading = tree.css_first("h1") or tree.css_first("title")
    date = tree.css_first('meta[property="article:published_time"]')
    return Article(
        url=clean_url(url),
        kind=Kind.ARTICLE if len(body) > 100 else Kind.LISTING,
        title=heading and " ".join(heading.text().split()),
        published=date and date.attributes.get("content"),
        body=body,
        language=language_of(body, None),
    )
