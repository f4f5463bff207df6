"""A saved search as an Atom feed."""

from urllib.parse import urlencode
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from newswinnow import inputs
from newswinnow.alerts import messages, searches
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import NotFound
from newswinnow.installation import Installation
from newswinnow.search.index import Order
from newswinnow.storage import tables
from newswinnow.storage.tables import users

ARTICLES = 200  # the latest hits, which make one entry for each story
_OPENING = 300


def atom(installation: Installation, token: str, base_url: str) -> bytes:
    """Links start with the setting `public_url`, or else with `base_url`. A disabled user's feeds end."""
    with installation.database.read() as connection:
        with_token = tables.searches.c.token == inputs.printable(token)
        found = searches.find(connection, with_token, ~users.c.disabled)
    if not found:
        raise NotFound("There is no such feed; its address may have been renewed.")
    [search] = found
    base = (installation.settings.public_url or base_url).rstrip("/")
    finder = installation.finder
    hits = finder.page(finder.parse(search.query), Order.SEEN, ARTICLES).articles
    # An entry's id is its story's, so a reader shows no reprint as new. Each story keeps its earliest hit.
    by_story = {hit.story_id: hit for hit in hits if hit.story_id}
    identity = uuid5(NAMESPACE_URL, f"{search.id} {search.created_at.timestamp()}")

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = hits[0].seen if hits else search.created_at
    _add(feed, id=identity.urn, title=search.name, updated=updated.isoformat(timespec="seconds"))
    _add(SubElement(feed, "author"), name="newswinnow")
    SubElement(feed, "link", rel="self", href=f"{base}/feeds/{search.token}")
    SubElement(feed, "link", href=f"{base}/search?{urlencode({'q': search.query})}")
    for article in sorted(by_story.values(), key=lambda each: each.seen, reverse=True):
        feed.append(_entry(article, uuid5(identity, str(article.story_id)).urn, base))
    return tostring(feed, encoding="utf-8", xml_declaration=True)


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
    """Atom takes an element without a type as plain text."""
    for name, text in texts.items():
        SubElement(parent, name).text = inputs.printable(text)
