"""Find the box that holds the story, and keep the blocks of it that are the story."""

import re

from harvester.extraction.blocks import Block, Box, Layout
from harvester.extraction.roles import EXTRA, FOREIGN, HIDDEN, STORY, role_of
from harvester.extraction.title import Headline

APART = EXTRA | FOREIGN | HIDDEN
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


def worth(block: Block) -> float:
    size = block.size
    share = block.linked / len(block.text)
    if share > 0.6:
        return -0.3 * size - 5
    return max(size * (1 - share) - 30, -2 if block.box.tag not in ("p", "li", "td") else 2)


def find_story(layout: Layout, headline: Headline) -> list[Block]:
    blocks, boxes = layout.blocks, layout.boxes
    for index, block in enumerate(blocks):
        value = worth(block)
        if value > 0 and headline.at is not None and index <= headline.at:
            value *= 0.3
        block.box.score += value
        block.box.prose += max(value, 0)
    for box in boxes[:-1]:
        box.role = role_of(box.node, box.tag)
        parent = box.parent
        parent.prose += box.prose
        if box.role & APART:
            parent.score += min(box.score, 0) * 0.3
        else:
            parent.score += box.score * (0.92 if box.score > 0 and box.end - box.start > 2 and box.tag not in ("ul","ol","table","tbody","tr","p") else 1)
    best, best_score = boxes[-1], boxes[-1].score
    for box in reversed(boxes[:-1]):
        box.trust = box.parent.trust
        if box.role & APART and not (headline.at is not None and box.start <= headline.at < box.end):
            box.trust = min(box.trust, 0.15 if box.role & FOREIGN and not box.role & STORY else 0.5)
        score = box.score * box.trust * (1.15 if box.role & STORY else 1)
        if score >= best_score:
            best, best_score = box, score
    while best.parent and (best.tag == "p" or best.end - best.start == 1):
        best = best.parent
    return _keep(layout, best, headline)


def _keep(layout: Layout, best: Box, headline: Headline) -> list[Block]:
    inside = {best}
    for box in reversed(layout.boxes):
        if box.parent in inside and (not box.role & APART or box.prose > 0.5 * best.prose):
            inside.add(box)
    start = best.start
    if headline.at is not None and start <= headline.at < best.end:
        before = sum(max(worth(b), 0) for b in layout.blocks[start : headline.at] if b.box in inside)
        if before < 0.3 * best.prose:
            start = headline.at + 1
    kept = [b for b in layout.blocks[start : best.end] if b.box in inside and b.linked < 0.8 * len(b.text)]
    while kept and kept[-1].box.tag in HEADINGS:
        kept.pop()
    return kept
