"""What an edit changed, word by word, in bounded time."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from operator import eq
from typing import Literal

_BREAK = "\n\n"
_WORD = re.compile(r"\n\n|\S+ ?|\s")
# difflib can take cubic time, so all that it may compare in one text has a price, and the rest shows whole.
_BUDGET = 150_000
_LONGEST_SPLIT = 200_000  # characters


@dataclass(frozen=True, slots=True)
class Change:
    kind: Literal["same", "added", "removed"]
    text: str


def compare(old: str, new: str) -> list[list[Change]]:
    """Return the paragraphs of both texts, merged."""
    matcher = _Matcher()
    paragraphs = []
    for same, before, after in matcher.blocks(_paragraphs(old), _paragraphs(new)):
        if same:
            paragraphs += [[Change("same", text)] for text in after]
        elif len(before) == len(after):
            paragraphs += [list(matcher.changes(*pair)) for pair in zip(before, after, strict=True)]
        else:
            paragraphs += _cut(matcher.changes(_BREAK.join(before), _BREAK.join(after)))
    return paragraphs


class _Matcher:
    def __init__(self) -> None:
        self._budget = _BUDGET

    def changes(self, old: str, new: str) -> Iterator[Change]:
        for same, before, after in self.blocks(_words(old), _words(new)):
            removed, added = "".join(before), "".join(after)
            kept = added if same else _shared_word(before, after)
            changes = (
                Change("same", kept),
                Change("removed", removed[len(kept) :]),
                Change("added", added[len(kept) :]),
            )
            yield from (change for change in changes if change.text)

    def blocks(self, old: list[str], new: list[str]) -> Iterator[tuple[bool, Sequence[str], Sequence[str]]]:
        """Runs that are the same or not. The common start and end cost nothing, and most edits are small."""
        start = _in_common(old, new)
        end = _in_common(old[start:][::-1], new[start:][::-1])
        yield True, old[:start], new[:start]
        yield from self._aligned(old[start : len(old) - end], new[start : len(new) - end])
        yield True, old[len(old) - end :], new[len(new) - end :]

    def _aligned(self, old: list[str], new: list[str]) -> Iterator[tuple[bool, Sequence[str], Sequence[str]]]:
        # Each search for a common run visits the equal pairs, and there can be a search for each item.
        equal_pairs = sum(map(Counter(new).__getitem__, old))
        price = (equal_pairs + len(old)) * min(len(old), len(new)) // 20
        if price > self._budget:
            yield False, old, new
            return
        self._budget -= price
        matcher = SequenceMatcher(None, old, new, autojunk=False)
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            yield tag == "equal", old[old_start:old_end], new[new_start:new_end]


def _shared_word(old: Sequence[str], new: Sequence[str]) -> str:
    """Return the first word of both if only the space after it differs, as at the end of a text."""
    word = old[0].rstrip(" ") if old else ""
    return word if new and new[0].rstrip(" ") == word else ""


def _in_common(old: Sequence[str], new: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _words(text: str) -> list[str]:
    return _WORD.findall(text) if len(text) <= _LONGEST_SPLIT else [text]


def _paragraphs(text: str) -> list[str]:
    return list(filter(None, text.split(_BREAK)))


def _cut(changes: Iterator[Change]) -> list[list[Change]]:
    pieces = (
        None if text == _BREAK else Change(change.kind, text)
        for change in changes
        for text in re.split(f"({_BREAK})", change.text)
        if text
    )
    return [list(filter(None, run)) for is_text, run in groupby(pieces, key=bool) if is_text]
