"""A saved search as an Atom feed."""

from urllib.parse import urlencode
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from newswinnow import inputs
from newswinnow.alerts import messages
from newswinnow.alerts.store import search_records
from newswinnow.alerts.store.search_records import SavedSearch
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import NotFound
from newswinnow.installation import Installation
from newswinnow.search.index import Order

ARTICLES = 200  # the latest hits, which make one entry for each story
_OPENING = 300


def address(installation: Installation, search: SavedSearch, base_url: str) -> str:
    return f"{_base(installation, base_url)}/feeds/{search.token}"


def atom(installation: Installation, token: str, base_url: str) -> bytes:
    """Return the feed that has the token. Its links start with the setting `public_url`, or `base_url`."""
    with installation.database.read() as connection:
        search = search_records.with_token(connection, inputs.printable(token))
    if not search:
        raise NotFound("There is no such feed; its address may have been renewed.")
    base = _base(installation, base_url)
    finder = installation.finder
    hits = finder.page(finder.parse(search.query), Order.SEEN, ARTICLES).articles
    # An entry's id is its story's, so a reader shows no reprint as new. Each story keeps its earliest hit.
    by_story = {hit.story_id: hit for hit in hits if hit.story_id}
    identity = uuid5(NAMESPACE_URL, f"{search.id} {search.created_at.timestamp()}")

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = hits[0].seen if hits else search.created_at
    _add(feed, id=identity.urn, title=search.name, updated=updated.isoformat(timespec="seconds"))
    _add(SubElement(feed, "author"), name="newswinnow")
    SubElement(feed, "link", rel="self", href=address(installation, search, base_url))
    SubElement(feed, "link", href=f"{base}/search?{urlencode({'q': search.query})}")
    for article in sorted(by_story.values(), key=lambda each: each.seen, reverse=True):
        feed.append(_entry(article, uuid5(identity, str(article.story_id)).urn, base))
    return tostring(feed, encoding="utf-8", xml_declaration=True)


def _base(installation: Installation, base_url: str) -> str:
    return (installation.settings.public_url or base_url).rstrip("/")


def _entry(article: StoredArticle, identity: str, base: str) -> Element:
    entry = Element("entry")
    opening = inputs.one_line(article.body[:_OPENING]) + "…" * (len(article.body) > _OPENING)
    _add(
        entry,
        id=identity,
        title=article.title or "(no headline)",
        updated=article.seen.isoformat(timespec="seconds"),
        summary=f"{messages.byline(article)}. {opening}",
    )
    _add(SubElement(entry, "author"), name=article.source)
    SubElement(entry, "link", href=f"{base}/articles/{article.id}")
    SubElement(entry, "link", rel="related", href=inputs.printable(article.url))
    return entry


def _add(parent: Element, **texts: str) -> None:
    """Add elements without a type, which Atom takes as plain text."""
    for name, text in texts.items():
        SubElement(parent, name).text = inputs.printable(text)
