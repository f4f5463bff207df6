"""Small operations on the text of a page."""

import re
from html import unescape

from w3lib.encoding import html_to_unicode

SENTENCE = 60  # the size from which a line is taken for prose
HEADLINE, LONGEST_HEADLINE = 25, 120  # the sizes between which it may be a headline
LONGEST_LABEL = 100  # of a button
SENTENCE_ENDS = tuple('.!?。！？…"”’»«“」)।؟')
ELLIPSES = ("...", "…", "[…]")

_WIDE_LETTERS = 2.5  # the Latin letters that one Chinese, Japanese or Korean character is worth
_SCRIPT_SAMPLE = 8  # characters from the middle of a text that tell its script
_LONGEST_VALUE = 2000

_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\ud800-\udfff\ufeff]")
_NOT_LETTERS = re.compile(r"\W+")
_WIDE = re.compile("[\u2e80-\ud7ff]")


def decoded(markup: bytes, content_type: str | None) -> str:
    """Return the markup as a browser would decode it."""
    is_cut = markup[-5:].lower() == b"<meta"  # at such an end, w3lib's search for an encoding panics
    return html_to_unicode(content_type, markup + b" " if is_cut else markup)[1]


def storable(text: str) -> str:
    """Return the text without control characters, lone surrogates and invisible marks that split words."""
    return _UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    """Return the text with each run of white space made one space."""
    return " ".join(text.split())


def tidy(value: object) -> str:
    """Return a declared value as one line of plain text, or an empty string if it is not text."""
    return one_line(storable(unescape(value[:_LONGEST_VALUE]))) if isinstance(value, str) else ""


def letters(text: str) -> str:
    """Return the text's letters and digits in one case, for comparing it with other spellings."""
    return _NOT_LETTERS.sub("", text.casefold())


def size_of(text: str) -> int:
    """Return the text's length in Latin letters. Every size in the extractor is in this unit."""
    size = len(text)
    return int(size * _WIDE_LETTERS) if _WIDE.search(text, size // 2, size // 2 + _SCRIPT_SAMPLE) else size
