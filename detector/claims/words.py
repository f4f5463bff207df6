"""The terms of a text in any script, and how rare each is in its language."""

import math
import re
from collections import defaultdict
from functools import cache
from itertools import chain, pairwise

import wordfreq

from detector.text.languages import UNSPACED, language_of
from detector.text.words import words

# Cutting words short joins their inflections in any language, and needs no stemmer for each.
_STEM = 6
_THOUSANDS = re.compile(r"(?<=\d)[,.\u00a0\u202f ](?=\d{3}\b)")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ADDRESS = re.compile(r"\b(?:https?://|www\.|pic\.twitter\.com/)\S+")
_TAG = re.compile(r"[#@]\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|[#@_]")
_COMMONEST, RAREST = 2.5, 4.0
_LISTED_AS = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil"}


def plain(text: str) -> str:
    """Return a text on one line, without its addresses and with its hashtags as words."""
    text = _ADDRESS.sub(" ", text.encode(errors="replace").decode())
    return " ".join(_TAG.sub(lambda tag: _HUMP.sub(" ", tag[0]), text).split())


def terms(text: str) -> list[str]:
    """Return the stems and numbers of a text in order, or its pairs of characters where it has no spaces."""
    found = words(_THOUSANDS.sub("", text))
    if _UNSPACED.search(text):
        found = [one + other * bool(_UNSPACED.match(one)) for one, other in pairwise([*found, ""])]
    return [word.removesuffix("s")[:_STEM] for word in found if word != "s"]


def language(text: str, hint: str | None) -> str:
    """Return a text's language. In doubt it is the hinted one, or else English."""
    return language_of(text, [primary(hint or "en")])


def primary(tag: str) -> str:
    """Return the language of a tag such as `pt-BR`."""
    return re.split("[-_]", tag.strip().lower())[0]


def weigh(text: str, language: str) -> dict[str, float]:
    """Return each of a text's terms with its rarity."""
    return {term: rarity(term, language) for term in terms(text)}


def rarity(term: str, language: str) -> float:
    """Return a term's weight, from 0 to `RAREST`. It comes from the language, not from the claims."""
    if term.isdigit():
        return min(len(term) + 1.0, 3.0)
    if known := _rarities(_LISTED_AS.get(language, language)):
        return known.get(term, RAREST)
    return (len(term) - 1) * 0.6  # In every language, the common words are the short ones.


@cache
def _rarities(language: str) -> dict[str, float]:
    if language not in wordfreq.available_languages("small"):
        return {}
    shares: dict[str, float] = defaultdict(float)
    for centibels, equals in enumerate(wordfreq.get_frequency_list(language, "small")):
        for term in chain.from_iterable(map(terms, equals)):
            shares[term] += 10 ** (-centibels / 100)
    return {term: max(-math.log10(share) - _COMMONEST, 0.0) for term, share in shares.items()}
