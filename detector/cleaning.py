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
# Without capitals or a dash to mark it, a dateline is known by its outlet, or by a short place and a dash.
_PLAIN_DATELINE = re.compile(
    rf'^(?:{_PLACE_AND_DAY}\(Gazette[\w ]{{0,12}}\) ?|(?:[A-Z][\w.,]* ){{1,3}}- (?!.* - ))(?=[A-Z\d"])'
)
# "Subscribe" or "read more" is furniture as a command, at the start of a sentence, and prose anywhere else.
_FURNITURE_OPENING = re.compile(
    r"\W*(?:please |or |you can (?:also )?)?(?:sign up|subscribe\b|click\b|follow (?:us|him|her|me|gazette)\b"
    r"|share (?:this|on)\b|read (?:more|also|next)|like this:|(?:additional )?reporting by|newsletters?\b"
    r"|(?:photo|image)s? (?:by|source)|originally (?:published|appeared)|by (?:signing up|subscribing))"
)
_FURNITURE = re.compile(
    r"\b(?:(?:sign(?:ing)? up|subscribe) (?:now|here|today|(?:for|to) (?:our|my|free|gazette))\b"
    r"|(?:our|my|this|free|daily|weekly|gazette)(?:'s)? (?:\S+ ){0,3}newsletters?\b|click here"
    r"|(?:follow|like) (?:us|him|her|me) on (?:twitter|facebook|instagram|telegram|social|x\b)"
    r"|read more ?(?::|here)|share (?:this(?::| article| story| post)|on (?:facebook|twitter))"
    r"|all rights reserved|copyright \(?[\dc]\d*\b|(?:we use|accept) cookies|getty images"
    r"|(?:photo|image)s? ?(?:via\b|credit|courtesy|caption|:)"
    r"|featured image|contributed to this (?:report|story|article)|editing by|return to the top"
    r"|your (?:browser (?:does|is)|inbox)|leave a (?:comment|reply)"
    r"|(?:article|story|post|piece) (?:was )?originally (?:published|appeared))"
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
    sentence = " ".join(OUTLET.sub("Gazette", _DATELINE.sub("", sentence.strip())).split())
    sentence = _PLAIN_DATELINE.sub("", sentence)
    return "" if _is_furniture(sentence.lower()) else sentence


def _is_furniture(sentence: str) -> bool:
    short = sentence.count(" ") < _FURNITURE_WORDS
    return short and bool(_FURNITURE_OPENING.match(sentence) or _FURNITURE.search(sentence))
