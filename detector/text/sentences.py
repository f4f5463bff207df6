"""Split a text of any script into sentences."""

import re
from itertools import pairwise

from sentencex import get_sentence_boundaries

from detector.text.languages import language_of

# A sentence can start only after a space or an East Asian stop, and with a word: not with dots.
_POSSIBLE_START = re.compile(r"(?<=\s)(?:[«„“•*#–—-]{1,4} )?[^\w\s.]{0,4}\w|(?<=[。！？」』”])[「『“（]?\w")
# The segmenter cannot tell an opening straight quote from a closing one, so it may miss by a few marks.
_NEARBY = (0, -1, 1, -2, 2, 3, 4, 5, 6)
_ENOUGH_FOR_ABBREVIATIONS = 300  # characters, from which the language is told


def sentence_spans(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """Return where each sentence starts and ends in `text`, without the white space around it.

    A blank line also ends a sentence. `language` chooses the abbreviations, and is detected if not given.
    """
    # The segmenter refuses lone surrogates. Each becomes one question mark, so the offsets hold.
    text = text.encode(errors="replace").decode()
    found = get_sentence_boundaries(language or language_of(text[:_ENOUGH_FOR_ABBREVIATIONS]), text)
    starts = {0, len(text), *(_start_near(text, sentence["start_index"]) for sentence in found[1:])}
    spans = []
    for start, end in pairwise(sorted(starts)):
        if length := len(text[start:end].strip()):
            first = end - len(text[start:end].lstrip())
            spans.append((first, first + length))
    return spans


def _start_near(text: str, offset: int) -> int:
    """Return the nearest place where a sentence can start, or 0 if none is near."""
    places = (offset + step for step in _NEARBY if offset + step >= 0)
    return next((place for place in places if _POSSIBLE_START.match(text, place)), 0)
