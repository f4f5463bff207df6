"""Keep the blocks in and around the container that are the story."""

from collections import Counter
from typing import NamedTuple

from harvester.extraction import phrases
from harvester.extraction.blocks import HEADINGS, Block, Box
from harvester.extraction.container import TEXT_TAGS, Weights, find_container
from harvester.extraction.roles import FOREIGN, MARGIN, STORY

_SENTENCE_ENDS = tuple('.!?。！？…"”’»«“」)।؟')


class Look(NamedTuple):
    """How a paragraph is marked up. The paragraphs of one story look alike."""

    tag: str
    classes: str
    parent_tag: str
    parent_classes: str


def find_story(weights: Weights) -> list[int]:
    """The indexes of the story's blocks."""
    blocks, values = weights.layout.blocks, weights.values
    container = find_container(weights)
    inside = _boxes_inside(weights, container, container)
    looks: Counter[Look] = Counter()
    for index in range(container.start, container.end):
        if values[index] > 0 and blocks[index].box in inside:
            looks[_look(blocks[index].box)] += int(values[index]) + 1
    first, last = container.start, container.end
    for main, _ in looks.most_common(1):
        if main.classes or main.parent_classes:
            first, last = _reach(weights, container, main)
    top = container
    while top.parent and (first < top.start or last > top.end):
        top = top.parent
    if top is not container:
        inside = _boxes_inside(weights, top, container)
    at = weights.headline_at
    if at is not None and first <= at < last and weights.between(first, at) < 0.1 * weights.prose(top):
        first = at + 1

    total = looks.total()
    usual = {look for rank, (look, n) in enumerate(looks.most_common(7)) if not rank or n > 0.1 * total}
    span = [index for index in range(first, last) if blocks[index].box in inside]
    if core := [index for index in span if values[index] > 0 and _look(blocks[index].box) in usual]:
        inside -= _insets(weights, top, inside, core, total)
    kept = [index for index in span if blocks[index].box in inside and _is_text(blocks[index])]
    while len(kept) > 1 and (blocks[kept[-1]].box.tag in HEADINGS or _is_appeal(blocks[kept[-1]])):
        kept.pop()
    return kept


def _look(box: Box) -> Look:
    parent = box.parent or box
    return Look(box.tag, box.classes, parent.tag, parent.classes)


def _boxes_inside(weights: Weights, top: Box, container: Box) -> set[Box]:
    """The boxes under `top`, less those that stand apart without holding most of its prose."""
    inside, most = {top}, 0.5 * weights.prose(top)
    for box in reversed(weights.layout.boxes):
        if box.parent in inside and (
            not weights.is_apart(box)
            or (box.start <= container.start and box.end >= container.end and box.end - box.start > 1)
            or (weights.prose(box) > most and not box.role & (FOREIGN | MARGIN))
        ):
            inside.add(box)
    return inside


def _reach(weights: Weights, container: Box, look: Look) -> tuple[int, int]:
    """The container's range of blocks, widened to the parts of a story that is split over several boxes."""
    blocks, at = weights.layout.blocks, weights.headline_at
    top = container
    for _ in range(8):
        if top.parent is None or top.tag in ("article", "main") or top.holds(at):
            break
        top = top.parent
    start = max(top.start, at + 1) if at is not None and at < container.start else top.start
    end = next((index for index in range(container.end, top.end) if blocks[index].box.tag == "h1"), top.end)
    found = [
        index
        for index in (*range(start, container.start), *range(container.end, end))
        if weights.values[index] > 40
        and _look(blocks[index].box) == look
        and weights.trust(blocks[index].box) >= weights.trust(container)
    ]
    return min([container.start, *found]), max([container.end - 1, *found]) + 1


def _insets(weights: Weights, top: Box, inside: set[Box], core: list[int], total: float) -> set[Box]:
    """The boxes between and around the `core` paragraphs that hold something else: teasers, captions, offers."""
    blocks = weights.layout.blocks
    hosts: set[Box | None] = {top}
    for index in core:
        host: Box | None = blocks[index].box
        while host and host not in hosts:
            hosts.add(host)
            host = host.parent
    insets: set[Box] = set()
    for box in reversed(weights.layout.boxes):
        if box.parent in insets:
            insets.add(box)
        elif box.parent in hosts and box not in hosts and box in inside and weights.prose(box) < 0.25 * total:
            part = [block for block in blocks[box.start : box.end] if block.box in inside]
            if part and _is_inset(box, part, before=box.end <= core[0], after=box.start > core[-1]):
                insets.add(box)
    return insets


def _is_inset(box: Box, part: list[Block], *, before: bool, after: bool) -> bool:
    if box.tag in ("ul", "ol"):
        return (before or after) and sum(block.linked > 0.2 for block in part) > 0.7 * len(part)
    if box.tag in TEXT_TAGS or box.has_exhibit:
        return False
    size = sum(block.size for block in part)
    if size < 600 and any(block.linked > 0.8 and block.size > 25 for block in part):
        return True
    if all(block.box.tag in HEADINGS for block in part):
        return False
    if box.has_widget and size < 600:
        return True
    if not box.role & STORY and (after or (before and size < 100)):
        return True
    return size < 40 and not part[-1].text.endswith(_SENTENCE_ENDS)


def _is_appeal(block: Block) -> bool:
    return block.size < 300 and bool(phrases.APPEAL.search(block.text.lower()))


def _is_text(block: Block) -> bool:
    text = block.text
    if (block.aside > 0.7 and block.size < 400) or text.startswith('{"'):
        return False
    if block.box.tag in ("td", "th") and block.size < 60:
        return True
    if block.size < 250:
        lower = text.lower()
        if phrases.POINTER.match(lower) or (block.size < 60 and phrases.LABEL.match(lower)):
            return False
    if not block.linked or text.startswith(("http://", "https://", "www.")):
        return True
    return block.linked < (0.8 if text.endswith(_SENTENCE_ENDS) else 0.7) and not _is_appeal(block)
