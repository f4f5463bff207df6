"""Highlights: the stretch of a text that shows why it was found."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from detector.text.words import located_words, words
from newswinnow.search.query import Query, sought_phrases

SNIPPET_LENGTH = 240
_LEAD_IN = 60
_SEARCHED = 30_000  # characters of a text


class Fragment(NamedTuple):
    text: str
    matched: bool


def highlight(text: str, query: Query, field: str) -> list[Fragment]:
    """Return the whole text in fragments, with those marked that the query matches in that field."""
    return _fragments(text, _matches(text, query, field), 0, len(text))


def snippet(body: str, query: Query) -> list[Fragment]:
    """Return the words around the first match, or the opening where there is none."""
    spans = _first_matches(body[:_SEARCHED], query)
    start = max(spans[0][0] - _LEAD_IN, 0) if spans else 0
    if start:
        start = body.find(" ", start, spans[0][0]) + 1 or start
    end = start + SNIPPET_LENGTH
    if end < len(body):
        end = max(body.rfind(" ", end - _LEAD_IN, end), 0) or end
    fragments = _fragments(body, spans, start, end)
    return [Fragment("… ", False)] * (start > 0) + fragments + [Fragment(" …", False)] * (end < len(body))


def _first_matches(body: str, query: Query) -> list[tuple[int, int]]:
    """Return the matches in the first paragraph that has any. Placing words is slow, so only that is done."""
    sought = [f" {' '.join(phrase.words)}{'' if phrase.prefix else ' '}" for phrase in sought_phrases(query)]
    for paragraph in re.finditer(".+", body) if sought else ():
        folded = f" {' '.join(words(paragraph[0]))} "
        if any(phrase in folded for phrase in sought) and (spans := _matches(paragraph[0], query, "body")):
            return [(paragraph.start() + first, paragraph.start() + last) for first, last in spans]
    return []


def _matches(text: str, query: Query, field: str) -> list[tuple[int, int]]:
    phrases = [phrase for phrase in sought_phrases(query) if field in phrase.fields]
    if not phrases:
        return []
    located = list(located_words(text))
    found = tuple(word for word, _, _ in located)
    return sorted(
        (located[first][1], located[first + len(phrase.words) - 1][2])
        for phrase in phrases
        for first, word in enumerate(found)
        if word.startswith(phrase.words[0])
        and (phrase.prefix or found[first : first + len(phrase.words)] == phrase.words)
    )


def _fragments(text: str, spans: Sequence[tuple[int, int]], start: int, end: int) -> list[Fragment]:
    fragments = []
    for first, last in spans:
        first, last = max(first, start), min(last, end)
        if first < last:
            fragments += [Fragment(text[start:first], False), Fragment(text[first:last], True)]
            start = last
    return [fragment for fragment in [*fragments, Fragment(text[start:end], False)] if fragment.text]
