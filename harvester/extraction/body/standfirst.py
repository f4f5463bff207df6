"""The standfirst: the summary between a headline and the body, which often holds the article's main claim."""

from harvester.extraction.markup.blocks import HALF_LINK, Layout
from harvester.extraction.markup.text import SENTENCE_ENDS, letters
from harvester.extraction.metadata.declared import Declared

_NEAR_HEADLINE = 12  # blocks
_OPENING = 50  # characters, since a description is often cut short
_SHORTEST = 120


def with_standfirst(
    layout: Layout, headline_at: int | None, body: list[int], declared: Declared
) -> list[int]:
    """Return the body after the paragraph above it that the page also gives as its description."""
    if headline_at is None or not body:
        return body
    described = {letters(declared.first(name)[:_OPENING]) for name in ("og:description", "description")}
    for index in range(headline_at + 1, min(body[0], headline_at + _NEAR_HEADLINE)):
        block = layout.blocks[index]
        is_prose = block.size > _SHORTEST and block.linked < HALF_LINK and block.text.endswith(SENTENCE_ENDS)
        opening = block.text[:_OPENING]
        is_new = is_prose and not any(opening in layout.blocks[each].text for each in body)
        if is_new and letters(opening) in described:
            return [index, *body]
    return body
