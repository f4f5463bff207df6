"""The one cleaning that training and scoring share, so that a model judges wording and not formatting.

White space carries no meaning here, not even line breaks: the same text reaches us hard-wrapped, in
paragraphs or on one line, and must get the same verdict.
"""

import html
import re
import unicodedata
from bisect import bisect_right
from typing import NamedTuple

import regex

from detector.text.furniture import is_furniture
from detector.text.outlets import OUTLET
from detector.text.sentences import sentence_spans

MAX_WORDS = 3_000
MAX_CHARACTERS = 100_000

_SINGLE = "'‘’‚‛‹›`´ʼ"
_DOUBLE = '"“”„‟«»″「」『』'
_QUOTES = _SINGLE + _DOUBLE
# Normalising a run of combining marks takes quadratic time, and no script stacks more than a few.
_STACKED_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_SURPLUS_SPACE = re.compile(r"(?<!\S)\s+")

_PLACE = r"[A-Z][A-Z.'/-]{1,30}(?: [A-Z][A-Z.'/-]{1,30}){0,3}(?:, [A-Z][\w. ]{1,20}){0,2}"
_AGENCY = r"\([A-Z][\w .&/-]{1,30}\)"
_PLACE_AND_DAY = r"(?:[A-Z][\w.,'/]* ){0,5}(?:\d\d? )?"
_DATELINE = re.compile(
    rf"^(?:{_PLACE_AND_DAY}{_AGENCY} ?[-:] ?|{_PLACE} ?(?:{_AGENCY} ?|- )|{_AGENCY} ?){{1,4}}"
)
# Without capitals or a dash to mark it, a dateline is known by its outlet, or by a short place and a dash.
_PLAIN_DATELINE = re.compile(
    rf'^(?:{_PLACE_AND_DAY}\(Gazette[\w ]{{0,12}}\) ?|(?:[A-Z][\w.,]* ){{1,3}}- (?!.* - ))(?=[A-Z\d"])'
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"</?[a-zA-Z]{1,8} ?/?>|\b(?:https?://|www\.|pic\.twitter\.com/)\S+", " "),
        (r"(?<![\w.+-])[\w.+-]*@[\w.-]*", " "),
        (r"\b(?:Advertisement|ADVERTISEMENT|Story continues below(?: advertisement)?)\b", " "),
        (r"[‐‑]", "-"),
        (r"[‒–—―-]{2,}|[‒–—―]", " - "),
        (rf"[^\w\u0300-\u1fff、。{_QUOTES}.,;:!?¿¡()$€£%&/ -]|_", " "),
        (r" +", " "),
        (rf"(?<=\w) ?[{_SINGLE}] ?(?=(?:s|t|d|m|re|ve|ll)\b)", "'"),
        (r" n't\b", "n't"),
        (rf"(?<!\w)[{_QUOTES}]+|[{_QUOTES}]+(?!\w)|[{_DOUBLE}]", '"'),
        (rf"[{_SINGLE}]", "'"),
        (r'(?<!\S)" ([^"]*?) ?"(?!\w)', r'"\1"'),
        (r'^ ?" | " ?$', '"'),
        (r'^([^"]*s)"( [^"]*)$', r"\1'\2"),  # A lone mark after an s is a possessive.
        (r" (?=[.,;:!?)%])|(?<=[($]) ", ""),
        (r"\(\)", ""),
        (r"\.{2,}", "..."),
        # Recent articles in public corpora are nearly all credible, so the year would give the label away.
        (r"\b20[0-3]\d\b", "2015"),
    ]
]


class Sentence(NamedTuple):
    """`text` is what is left of the original's `[start:end]`."""

    start: int
    end: int
    text: str


def clean(text: str) -> str:
    """Return a text without its typography, datelines, outlet names, links and page furniture."""
    return " ".join(sentence.text for sentence in clean_sentences(text))


def clean_sentences(text: str) -> list[Sentence]:
    """Return the cleaned sentences of a text's first `MAX_WORDS` words, each with its place in the text."""
    line = " ".join(text[:MAX_CHARACTERS].split(maxsplit=MAX_WORDS)[:MAX_WORDS])
    # Offsets in the line differ from those in the text only by the white space that was taken out.
    places, taken_out = [0], [0]
    for gap in _SURPLUS_SPACE.finditer(text, 0, MAX_CHARACTERS):
        places.append(gap.start() - taken_out[-1])
        taken_out.append(taken_out[-1] + len(gap[0]))

    def in_text(offset: int) -> int:
        return offset + taken_out[bisect_right(places, offset) - 1]

    cleaned = ((start, end, _clean_sentence(line[start:end])) for start, end in sentence_spans(line))
    return [Sentence(in_text(start), in_text(end), kept) for start, end, kept in cleaned if kept]


def _clean_sentence(sentence: str) -> str:
    sentence = _STACKED_MARKS.sub(r"\1", html.unescape(sentence)).replace("´", "'")
    sentence = " ".join(unicodedata.normalize("NFKC", sentence)[:MAX_CHARACTERS].split())
    for pattern, replacement in _REWRITES:
        sentence = pattern.sub(replacement, sentence)
    sentence = " ".join(OUTLET.sub("Gazette", _DATELINE.sub("", sentence.strip())).split())
    sentence = _PLAIN_DATELINE.sub("", sentence)
    return "" if is_furniture(sentence) else sentence
