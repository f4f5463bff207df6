"""Flatten the tree into blocks of text, each inside a chain of boxes."""

from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from harvester.extraction.limits import MAX_DEPTH, PageTooDeep

_UNREAD = frozenset(
    "-comment audio button canvas datalist embed head iframe img input link map meta nav noscript object option"
    " picture rp rt script select source style svg template textarea title video".split()
)
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q ruby s samp small"
    " span strike strong sub sup time tt u var wbr".split()
)


@dataclass(slots=True, eq=False)
class Box:
    """An element that holds the blocks from `start` up to `end`."""

    node: LexborNode
    tag: str
    parent: "Box | None"
    start: int
    end: int = 0
    role: int = 0
    score: float = 0.0
    prose: float = 0.0
    trust: float = 1.0


@dataclass(slots=True, eq=False)
class Block:
    """A run of text that a browser would set apart, of which `linked` characters are links."""

    text: str
    linked: int
    box: Box
    size: int


@dataclass(slots=True)
class Layout:
    """A page's blocks in reading order, and the boxes that hold any, children before parents."""

    blocks: list[Block]
    boxes: list[Box]


def size_of(text: str) -> int:
    """The length of a text in Latin letters: a Chinese, Japanese or Korean character says as much as several."""
    return len(text) * 5 // 2 if "\u2e80" <= text[len(text) // 2] <= "\ud7ff" else len(text)


def lay_out(root: LexborNode) -> Layout:
    """Walk the tree under `root` once."""
    blocks: list[Block] = []
    boxes: list[Box] = []
    pieces: list[str] = []
    linked = links_open = 0
    box = Box(root, "body", None, 0)
    trail: list[tuple[LexborNode, str]] = []

    def end_block() -> None:
        nonlocal linked
        if text := " ".join("".join(pieces).split()):
            blocks.append(Block(text, min(linked, len(text)), box, size_of(text)))
        pieces.clear()
        linked = 0

    node = root.first_child
    while node is not None or trail:
        if node is None:
            node, tag = trail.pop()
            if tag == "a":
                links_open -= 1
            elif tag not in _INLINE:
                if pieces:
                    end_block()
                box.end = len(blocks)
                if box.end > box.start:
                    boxes.append(box)
                box = box.parent or box
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            if pieces or not text.isspace():
                pieces.append(text)
                if links_open:
                    linked += len(text.strip())
        elif tag not in _UNREAD:
            child = node.first_child
            if tag not in _INLINE:
                if pieces:
                    end_block()
                if child is not None:
                    box = Box(node, tag, box, len(blocks))
            if child is not None:
                links_open += tag == "a"
                trail.append((node, tag))
                if len(trail) > MAX_DEPTH:
                    raise PageTooDeep
                node = child
                continue
        node = node.next
    end_block()
    box.end = len(blocks)
    return Layout(blocks, [*boxes, box])
