"""Flatten the tree into blocks of text, each inside a chain of boxes."""

from collections.abc import Iterable
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from harvester.errors import PageTooDeep
from harvester.extraction.markup.roles import APART, HIDDEN, LONGEST_NAMES, role_of
from harvester.extraction.markup.text import size_of
from harvester.limits import MAX_DEPTH

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# Shares of a block's text.
ALL_LINK, MOSTLY_LINK, HALF_LINK = 0.8, 0.6, 0.5
MOSTLY_ASIDE = 0.7

_BOX, _TEXT, _INLINE, _LINK, _SPAN, _TIME, _WIDGET, _UNREAD = range(8)
_TAGS = {
    _INLINE: "abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q ruby s "
    "samp small strike strong sub sup tt u var",
    _LINK: "a",
    _SPAN: "span",
    _TIME: "time",
    _WIDGET: "audio button canvas embed iframe img input object picture select textarea video",
    _UNREAD: "datalist link map meta nav noembed noframes noscript rp rt script source style svg template"
    " title wbr",
}
_EXHIBITS = frozenset({"table", "blockquote", "pre"})
_LONGEST_ASIDE = 400


def _treatments() -> dict[int, int]:
    """Return how to treat each kind of node, by the parser's number for it: that is quicker than its name."""
    tree = LexborHTMLParser("<p>text<!-- comment -->")
    text, comment = tree.css("p")[0].iter(include_text=True)
    named = {tree.create_node(tag).tag_id: how for how, tags in _TAGS.items() for tag in tags.split()}
    return named | {text.tag_id: _TEXT, comment.tag_id: _UNREAD}


_TREATMENTS = _treatments()


@dataclass(slots=True, eq=False)
class Box:
    """An element that holds the blocks from `start` up to `end`."""

    node: LexborNode
    parent: "Box | None"
    start: int
    end: int = 0
    tag: str = ""
    has_widget: bool = False  # an image, a player or a control
    has_exhibit: bool = False  # a table, a quotation or code
    _role: int | None = None
    _classes: str | None = None

    @property
    def role(self) -> int:
        """Return the box's role bits, worked out on demand: nothing asks about most boxes."""
        if self._role is None:
            self._role = role_of(self.tag, self.node.attributes) if self.parent else 0
        return self._role

    @property
    def classes(self) -> str:
        if self._classes is None:
            self._classes = (self.node.attrs.get("class") or "")[:LONGEST_NAMES]
        return self._classes

    @property
    def length(self) -> int:
        """Return the number of blocks in the box."""
        return self.end - self.start

    @property
    def is_outermost(self) -> bool:
        """Return whether no box around this one holds just the same blocks."""
        return self.parent is None or self.parent.length > self.length

    def holds(self, index: int | None) -> bool:
        return index is not None and self.start <= index < self.end


@dataclass(slots=True, eq=False)
class Block:
    """A run of text that a browser would set apart.

    `linked` is the share of it that lies in links, and `aside` the share that is known to be no body's.
    """

    text: str
    box: Box
    size: int
    linked: float
    aside: float
    anchors: tuple[LexborNode, ...]


@dataclass(slots=True)
class Layout:
    """A page's blocks in reading order, and the boxes that hold any, children before parents."""

    blocks: list[Block]
    boxes: list[Box]


def hosts_of(boxes: Iterable[Box | None]) -> set[Box]:
    """Return these boxes and all that lie around them."""
    hosts: set[Box] = set()
    for box in boxes:
        while box and box not in hosts:
            hosts.add(box)
            box = box.parent
    return hosts


def lay_out(root: LexborNode) -> Layout:
    """Return the blocks and boxes under `root`. This one walk is the hot loop, and is kept flat for that."""
    blocks: list[Block] = []
    boxes: list[Box] = []
    pieces: list[str] = []
    anchors: list[LexborNode] = []
    linked = aside = links_open = 0
    aside_from: tuple[int, int] | None = None  # the block and the piece at which the open aside began
    box = Box(root, None, 0, tag="body")
    trail: list[tuple[LexborNode, int]] = []
    treatment = _TREATMENTS.get

    def end_block() -> None:
        nonlocal linked, aside
        if text := " ".join("".join(pieces).split()):
            length = len(text)
            size = length if text.isascii() else size_of(text)
            blocks.append(Block(text, box, size, linked / length, aside / length, tuple(anchors)))
        pieces.clear()
        anchors.clear()
        linked = aside = 0

    node = root.first_child
    while True:
        if node is None:
            if not trail:
                break
            node, how = trail.pop()
            if how == _BOX:
                if pieces:
                    end_block()
                inner, box = box, box.parent or box
                if inner.has_widget:
                    box.has_widget = True
                if (end := len(blocks)) > inner.start:
                    inner.end, inner.tag = end, node.tag or ""
                    if inner.has_exhibit or inner.tag in _EXHIBITS:
                        inner.has_exhibit = box.has_exhibit = True
                    boxes.append(inner)
            elif how == _LINK:
                links_open -= 1
                if pieces:
                    anchors.append(node)
            elif how == _SPAN:
                if aside_from and aside_from[0] == len(blocks):
                    length = len("".join(pieces[aside_from[1] :]).strip())
                    aside += length if length < _LONGEST_ASIDE else 0
                aside_from = None
        elif (how := treatment(node.tag_id, _BOX)) == _TEXT:
            if not node.is_empty_text_node:
                pieces.append(text := node.text_content or "")
                if links_open:
                    linked += len(text.strip())
            elif pieces:
                pieces.append(" ")
        elif how >= _WIDGET:
            if how == _WIDGET:
                box.has_widget = True
        elif (child := node.first_child) is None:
            if pieces and how == _BOX:
                end_block()
        else:
            if how == _BOX:
                if pieces:
                    end_block()
                box = Box(node, box, len(blocks))
            elif how == _LINK:
                if "href" in node.attrs:
                    links_open += 1
                else:
                    how = _INLINE
            elif how == _SPAN:
                role = 0 if links_open or aside_from else role_of("span", node.attributes)
                if role & HIDDEN:
                    node = node.next
                    continue
                if role & APART:
                    aside_from = len(blocks), len(pieces)
                    pieces.append(" ")
                else:
                    how = _INLINE
            elif how == _TIME:
                pieces.append(" ")
            trail.append((node, how))
            if len(trail) > MAX_DEPTH:
                raise PageTooDeep
            node = child
            continue
        node = node.next
    end_block()
    box.end = len(blocks)
    return Layout(blocks, [*boxes, box])
