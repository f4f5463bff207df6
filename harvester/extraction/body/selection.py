"""Keep the blocks in and around the container that are the story."""

from collections import Counter

from harvester.extraction import phrases
from harvester.extraction.body.container import TEXT_TAGS, Weights, find_container
from harvester.extraction.body.insets import is_inset, is_story_text, is_trailer
from harvester.extraction.body.teasers import before_other_stories
from harvester.extraction.markup.blocks import HEADINGS, Box, hosts_of
from harvester.extraction.markup.roles import FOREIGN, MARGIN, STORY

_WIDEST_REACH = 8  # boxes above the container
_SHORTEST_REPEAT = 180
_LONGEST_LEFTOVER = 400
_LEAST_BEFORE_COMMENTS = 300


# The tag and classes of a paragraph and of its parent. The paragraphs of one story look alike.
Look = tuple[tuple[str, str], tuple[str, str]]


def find_story(weights: Weights) -> list[int]:
    """The indexes of the story's blocks."""
    blocks = weights.layout.blocks
    top = container = find_container(weights)
    if _is_stray(weights, container):
        return []
    inside = _boxes_inside(weights, top, set())
    looks = _looks(weights, container, inside)
    span = range(container.start, container.end)
    if looks and (parts := _parts(weights, container, looks[0])):
        span = range(min(span.start, parts[0]), max(span.stop, parts[-1] + 1))
        while top.parent and (span.start < top.start or span.stop > top.end):
            top = top.parent
        hosts = hosts_of([container, *(blocks[index].box for index in parts)])
        if not hosts.issubset(inside | hosts_of([container])):
            inside = _boxes_inside(weights, top, hosts)
    story = [index for index in _under_headline(weights, span) if blocks[index].box in inside]
    if core := [index for index in story if weights.values[index] > 0 and _look(blocks[index].box) in looks]:
        inside -= _insets(weights, inside, core)
    story = [index for index in story if blocks[index].box in inside and is_story_text(blocks[index])]

    # Pages repeat a passage for another screen size, or as a pull quote.
    first_seen = {blocks[index].text: index for index in reversed(story)}
    story = [i for i in story if blocks[i].size < _SHORTEST_REPEAT or first_seen[blocks[i].text] == i]
    story = before_other_stories(blocks, _before_comments(weights, story))
    while len(story) > 1 and is_trailer(blocks[story[-1]]):
        story.pop()
    return [] if _is_leftover(weights, story) else story


def _is_stray(weights: Weights, container: Box) -> bool:
    """Whether the best text of the page is only comments or a footer's blurb, far from any headline."""
    at, trust = weights.headline_at, weights.trust(container)
    if at is not None and at < container.end and container.start - at < 8:
        return False
    return trust < 0.25 or (trust < 0.5 and weights.prose(container) < 1000)


def _is_leftover(weights: Weights, story: list[int]) -> bool:
    """Whether a lone paragraph is a caption, a biography or a blurb, on a page whose story is missing."""
    prose = [block for index in story if (block := weights.layout.blocks[index]).size > 60]
    if len(prose) != 1 or prose[0].size > _LONGEST_LEFTOVER:
        return False
    box: Box | None = prose[0].box
    while box and not box.holds(weights.headline_at) and not box.role & STORY:
        if weights.is_apart(box):
            return True
        box = box.parent
    return False


def _before_comments(weights: Weights, story: list[int]) -> list[int]:
    for place, index in enumerate(story):
        block = weights.layout.blocks[index]
        is_heading = block.box.tag in HEADINGS and phrases.COMMENTS.match(block.text.lower())
        if is_heading and weights.between(story[0], index) > _LEAST_BEFORE_COMMENTS:
            return story[:place]
    return story


def _look(box: Box) -> Look:
    parent = box.parent or box
    return (box.tag, box.classes), (parent.tag, parent.classes)


def _looks(weights: Weights, container: Box, inside: set[Box]) -> list[Look]:
    """The commonest look of the container's prose, then the others that carry much of it."""
    sizes: Counter[Look] = Counter()
    for index in range(container.start, container.end):
        box = weights.layout.blocks[index].box
        if weights.values[index] > 0 and box in inside:
            sizes[_look(box)] += int(weights.values[index]) + 1
    if not sizes:
        return []
    (main, _), *others = sizes.most_common(10)
    looks, total = [main], sizes.total()
    for look, size in others:
        own, parent = look
        is_akin = own == main[0] or own[0] == "li" or (parent == main[1] and own[0] in TEXT_TAGS)
        if size > (0.1 if is_akin else 0.4) * total:
            looks.append(look)
    return looks


def _boxes_inside(weights: Weights, top: Box, hosts: set[Box]) -> set[Box]:
    """The boxes under `top`, less those that stand apart and hold neither the story nor most of the prose."""
    inside, most = {top}, 0.5 * weights.prose(top)
    for box in reversed(weights.layout.boxes):
        if box.parent in inside and (
            box in hosts
            or not weights.is_apart(box)
            or (weights.prose(box) > most and not box.role & (FOREIGN | MARGIN))
        ):
            inside.add(box)
    return inside


def _parts(weights: Weights, container: Box, look: Look) -> list[int]:
    """The paragraphs of this look in and near the container: a story may be split over several boxes."""
    if not any(classes for _, classes in look):
        return []  # a bare <p> in a bare <div> could be anything
    blocks, at = weights.layout.blocks, weights.headline_at
    top = container
    for _ in range(_WIDEST_REACH):
        if top.parent and top.tag not in ("article", "main") and not top.holds(at):
            top = top.parent
    start = max(top.start, at + 1) if at is not None and at < container.start else top.start
    end = next((index for index in range(container.end, top.end) if blocks[index].box.tag == "h1"), top.end)
    least_trust = min(0.25, weights.trust(container))
    return [
        index
        for index in range(start, end)
        if weights.values[index] > 40
        and _look(blocks[index].box) == look
        and weights.trust(blocks[index].box) >= least_trust
    ]


def _under_headline(weights: Weights, span: range) -> range:
    """The part of `span` from the headline up to the next story's, on a page that scrolls on and on."""
    blocks, at = weights.layout.blocks, weights.headline_at
    if at is None:
        return span
    if at in span and weights.between(span.start, at) <= 0.1 * weights.between(span.start, span.stop):
        span = range(at + 1, span.stop)
    if blocks[at].box.tag == "h1":
        look = _look(blocks[at].box)
        for index in span:
            box = blocks[index].box
            is_headline = box.tag == "h1" and box.parent is not blocks[at].box.parent and _look(box) == look
            if is_headline and weights.between(at + 1, index) > 500:
                return range(span.start, index)
    return span


def _insets(weights: Weights, inside: set[Box], core: list[int]) -> set[Box]:
    """The boxes between and around the `core` paragraphs that hold something else."""
    blocks = weights.layout.blocks
    hosts = hosts_of(blocks[index].box for index in core)
    largest = 0.4 * sum(weights.values[index] for index in core)
    insets: set[Box] = set()
    for box in reversed(weights.layout.boxes):
        if box.parent in insets:
            insets.add(box)
        elif box.parent in hosts and box not in hosts and box in inside and weights.prose(box) < largest:
            part = [block for block in blocks[box.start : box.end] if block.box in inside]
            if part and is_inset(box, part, before=box.end <= core[0], after=box.start > core[-1]):
                insets.add(box)
    return insets
