"""The one cleaning that training and scoring share, so that a model judges wording and not formatting.

White space carries no meaning here, not even line breaks: the same story reaches us hard-wrapped, in
paragraphs or on one line, and must get the same verdict.
"""

import html
import re
import unicodedata
from itertools import islice
from typing import NamedTuple

from detector.outlets import OUTLET

MAX_WORDS = 3_000
MAX_CHARACTERS = 100_000

_SINGLE = "'‘’‚‛‹›`´ʼ"
_DOUBLE = '"“”„‟«»″'
_QUOTES = _SINGLE + _DOUBLE
_ABBREVIATIONS = "Mr Mrs Ms Dr Prof Sen Rep Gov Gen Lt Col St ST Jr No Jan Feb Aug Sept Oct Nov Dec vs"
_SENTENCE_END = re.compile(
    r"[.!?…](?<!\b[A-Z]\.)"
    + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split())
    + rf"[{_QUOTES})\]]{{0,3}}(?=\s+(?!\(\w+\)\s*[-–—])[{_QUOTES}(\[¿¡]{{0,2}}[A-ZÀ-Þ])"
)

_PLACE = r"[A-Z][A-Z.'/-]{1,30}(?: [A-Z][A-Z.'/-]{1,30}){0,3}(?:, [A-Z][\w. ]{1,20}){0,2}"
_AGENCY = r"\([A-Z][\w .&/-]{1,30}\)"
_PLACE_AND_DAY = r"(?:[A-Z][\w.,'/]* ){0,5}(?:\d\d? )?"
_DATELINE = re.compile(
    rf"^(?:{_PLACE_AND_DAY}{_AGENCY} ?[-:] ?|{_PLACE} ?(?:{_AGENCY} ?|- )|{_AGENCY} ?){{1,4}}"
)
_FURNITURE = re.compile(
    r"\b(?:sign(?:ing)? up (?:for|to|now|here|today)|subscribe\b|newsletters?\b|click (?:here|on|the)"
    r"|follow (?:us|him|her|me)\b|like us on|share (?:this|on)|all rights reserved|copyright (?:\d|\(c)"
    r"|(?:use|accept) cookies|getty images|(?:photo|image)s? ?(?:by\b|via|credit|source|courtesy|caption|:)"
    r"|featured image|read (?:more|also|next)|contributed to this|(?:reporting|editing) by|return to the top"
    r"|your (?:browser|inbox)|like this:|leave a (?:comment|reply)|originally (?:published|appeared))",
    re.IGNORECASE,
)
_FURNITURE_WORDS = 35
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
    return " ".join(sentence.text for sentence in sentences(text))


def sentences(text: str) -> list[Sentence]:
    """Return the cleaned sentences of a text's first `MAX_WORDS` words, each with its place in the text."""
    words = list(islice(re.finditer(r"\S+", text[:MAX_CHARACTERS]), MAX_WORDS))
    text = text[: words[-1].end()] if words else ""
    found, start = [], 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        if cleaned := _clean_sentence(text[start:end]):
            found.append(Sentence(end - len(text[start:end].lstrip()), end, cleaned))
        start = end
    return found


def _clean_sentence(sentence: str) -> str:
    sentence = " ".join(unicodedata.normalize("NFKC", html.unescape(sentence).replace("´", "'")).split())
    for pattern, replacement in _REWRITES:
        sentence = pattern.sub(replacement, sentence)
    words = OUTLET.sub("Gazette", _DATELINE.sub("", sentence.strip())).split()
    sentence = " ".join(words)
    return "" if len(words) <= _FURNITURE_WORDS and _FURNITURE.search(sentence) else sentence
