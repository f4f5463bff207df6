"""Turn a body that is stored as data into HTML.

It may be HTML, plain text, or a tree of nodes, as in Arc, Contentful, Sanity, Draft.js and ProseMirror.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import chain, islice
from typing import Any

from harvester.extraction.body.content import MAX_BODY_CHARACTERS

_TYPE_KEYS = (
    "type",
    "_type",
    "nodeType",
    "__typename",
    "__component",
    "blockType",
    "name",
    "kind",
    "tagName",
)
_TEXT_KEYS = (
    "html", "rendered", "content", "content_elements", "children", "blocks", "items", "paragraphs", "body",
    "text", "value", "markup", "json", "root", "model", "p", "data", "attributes", "processed",
    "story-elements",
)  # fmt: skip
_OTHER_TEXT_KEY = re.compile(r"(?i)(?:inner|rich|plain|body|html|__)_?(?:html|text)")
_PARAGRAPH = re.compile(r"paragraph(?:block)?$|^(?:p|block|h\d|heading.*)$")
_NO_TEXT = re.compile(
    "image|photo|video|audio|gallery|media|embed|caption|promo|related|teaser|newsletter|advert|^ads?$"
    "|interstitial|recirc|widget|raw_html|reference"
)
_MARKUP = re.compile(r"<(?:p|div|br|h\d|ul|ol|li|blockquote|table)[\s/>]", re.I)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((https?://[^\s()]{1,500})\)")
_DEEPEST = 20
_MOST_PIECES = 50_000


def as_html(value: Any) -> str:
    """Return the HTML of a body in any of these forms, without its pictures, players and teasers."""
    pieces, room = [], 4 * MAX_BODY_CHARACTERS
    for piece in islice(_pieces(value, 0, inline=False), _MOST_PIECES):
        pieces.append(piece[:room])
        if (room := room - len(piece)) <= 0:
            break
    return "".join(pieces)


def _pieces(value: Any, depth: int, *, inline: bool) -> Iterator[str]:
    if depth > _DEEPEST:
        return
    if isinstance(value, str):
        yield value if inline else f"<div>{_with_breaks(value)}</div>"
    elif isinstance(value, list):
        for member in value:
            yield from _pieces(member, depth + 1, inline=inline)
    elif isinstance(value, dict):
        kind = next((value[key].lower() for key in _TYPE_KEYS if isinstance(value.get(key), str)), "")
        if _NO_TEXT.search(kind):
            return
        keys = chain(filter(_OTHER_TEXT_KEY.fullmatch, value), _TEXT_KEYS)
        inner = next((value[key] for key in keys if value.get(key)), None)
        if isinstance(inner, list | dict) and _PARAGRAPH.search(kind):
            opening, closing, inline = "<p>", "</p>", True
        elif inline and (href := _href(value)):
            opening, closing = f'<a href="{escape(href)}">', "</a>"
        else:
            opening = closing = ""
        yield opening
        yield from _pieces(inner, depth + 1, inline=inline)
        yield closing


def _href(node: dict[str, Any]) -> str | None:
    data = node.get("data")
    links = (node.get("url"), node.get("href"), data.get("uri") if isinstance(data, dict) else None)
    return next((link for link in links if isinstance(link, str)), None)


def _with_breaks(text: str) -> str:
    """Return a string as HTML. It may be that already, or escaped HTML, or lines of plain text."""
    text = unescape(text) if "&lt;p&gt;" in text else text
    if _MARKUP.search(text):
        return text
    return _MARKDOWN_LINK.sub(r'<a href="\2">\1</a>', text).replace("\n", "<br>")
