"""OPML, the subscription lists of feed readers. Its folders are crawl lists."""

from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

import listparser
from w3lib.encoding import html_to_unicode

from newswinnow.errors import InvalidInput
from newswinnow.sources.store.sources import StoredSource


def read_opml(content: bytes) -> Iterator[tuple[dict[str, str], str | None]]:
    """Yield each outline's settings, and what is wrong with it."""
    if b"<!ENTITY" in content:
        raise InvalidInput("OPML that declares XML entities is not read.")
    if b"</opml" not in content.lower():
        raise InvalidInput("The OPML file is cut short: it has no closing tag.")
    # listparser heeds no declared encoding, and without a byte order mark may take UTF-8 for Latin-1.
    found = listparser.parse(html_to_unicode(None, content)[1].encode("utf-8-sig"))
    for feed in (*found.feeds, *found.opportunities):  # the latter name a site, and no feed
        folder = feed.categories[0][-1] if feed.categories else None
        yield {"url": feed.url, "name": feed.title[:200]} | ({"list_name": folder} if folder else {}), None
    for link in found.lists:
        yield {"url": link.url}, "This is a link to a page or to another list, and not a feed."


def as_opml(sources: Iterable[StoredSource]) -> str:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "newswinnow sources"
    folders: dict[str | None, ElementTree.Element] = {None: ElementTree.SubElement(root, "body")}
    for source in sources:
        if source.list_name and source.list_name not in folders:
            folders[source.list_name] = ElementTree.SubElement(
                folders[None], "outline", text=source.list_name
            )
        ElementTree.SubElement(
            folders[source.list_name], "outline", type="rss", text=source.name, xmlUrl=source.url
        )
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True).decode() + "\n"
