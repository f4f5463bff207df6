"""Microdata items, read into the shape that JSON-LD gives them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

_VALUE_ATTRIBUTES = ("content", "href", "src", "datetime", "value", "data")
_MOST_CHARACTERS = 200_000  # of one item, since nested properties each hold all the text inside them


def read_items(tree: LexborHTMLParser, type_name: str, most: int) -> Iterator[dict[str, Any]]:
    """Yield the first `most` items of a schema.org type. Each property has a list of values."""
    for node in islice(tree.css(f'[itemtype*="/{type_name}"]'), most):
        yield _item(node)


def _item(root: LexborNode) -> dict[str, Any]:
    item = _new_item(root)
    pending, room = [(child, item) for child in root.iter()][::-1], _MOST_CHARACTERS
    while pending and room > 0:
        node, owner = pending.pop()
        attributes = node.attributes
        is_item = "itemscope" in attributes or "itemtype" in attributes
        inner = _new_item(node) if is_item else owner
        if names := (attributes.get("itemprop") or "").split():
            value = inner if is_item else _value(node)
            room -= len(value)
            for name in names:
                owner.setdefault(name, []).append(value)
        if names or not is_item:  # an item that is no property of this one has nothing for it
            pending += [(child, inner) for child in node.iter()][::-1]
    return item


def _new_item(node: LexborNode) -> dict[str, Any]:
    return {"@type": [name.rpartition("/")[2] for name in (node.attrs.get("itemtype") or "").split()]}


def _value(node: LexborNode) -> str:
    """Return a property's value. A link that is given as a name means its words."""
    attributes = node.attributes
    if node.tag == "a" and attributes.get("itemprop") in ("name", "alternateName", "claimReviewed"):
        return node.text()
    return next(filter(None, map(attributes.get, _VALUE_ATTRIBUTES)), None) or node.text()
