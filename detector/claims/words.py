"""The terms of a text in any script, and how rare each is in its language."""

import json
import math
import re
from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain, pairwise

from detector.claims import shipped
from detector.text.languages import UNSPACED, language_of
from detector.text.words import words

# Cutting words short joins their inflections in any language, and needs no stemmer for each.
_STEM = 6
_THOUSANDS = re.compile(r"(?<=\d)[,.\u00a0\u202f ](?=\d{3}\b)")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ADDRESS = re.compile(r"\b(?:https?://|www\.|pic\.twitter\.com/)\S+")
_TAG = re.compile(r"[#@]\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|[#@_]")
_COMMONEST, RAREST = 2.5, 3.0
_STOP_WORD = 0.3
# A sentence is too short to tell these apart, and they share most of their words.
_VARIETY_OF = {"pcm": "en", "ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "ext": "es", "an": "es"} | {
    "bs": "hr",
    "nb": "no",
    "nn": "no",
    "ms": "id",
    "grc": "el",
    "hbo": "he",
}
_LISTED_AS = {"no": "nb", "hr": "sh", "sr": "sh", "tl": "fil"}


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
    """Return a text's language. In doubt it is the hinted one, such as `pt-BR`, or else English."""
    hinted = re.split("[-_]", (hint or "en").strip().lower())[0]
    # A hint is borne out by the commonest words of its language, which is quicker than detecting one.
    known, found = _rarities(hinted) if hint else {}, terms(text)
    if 4 * sum(known.get(term, RAREST) < _STOP_WORD for term in found) <= len(found):
        hinted = language_of(text, [hinted])
    return _VARIETY_OF.get(hinted, hinted)


def weigh(text: str, language: str) -> dict[str, float]:
    """Return each of a text's terms with its rarity."""
    return {term: rarity(term, language) for term in terms(text)}


def rarity(term: str, language: str) -> float:
    """Return a term's weight, from 0 to `RAREST`. It does not depend on the claims at hand."""
    return min(rarity_in_language(term, language), _common_in_claims().get(term, RAREST))


def rarity_in_language(term: str, language: str) -> float:
    if term.isdigit():
        return min(len(term) + 1.0, RAREST)
    if known := _rarities(language):
        return known.get(term, RAREST)
    return (len(term) - 1) * 0.5  # In every language, the common words are the short ones.


@cache
def _common_in_claims() -> dict[str, float]:
    """Return the rarity of words such as "vaccine", which are rare in a language but common in claims."""
    return json.loads(shipped.COMMON_TERMS.read_bytes())


@lru_cache(maxsize=256)
def _rarities(language: str) -> dict[str, float]:
    import wordfreq  # It is slow to import, and a process that only shows matches never needs it.

    language = _LISTED_AS.get(language, language)
    if language not in wordfreq.available_languages("small"):
        return {}
    shares: dict[str, float] = defaultdict(float)
    for centibels, equals in enumerate(wordfreq.get_frequency_list(language, "small")):
        for term in chain.from_iterable(map(terms, equals)):
            shares[term] += 10 ** (-centibels / 100)
    return {term: max(-math.log10(share) - _COMMONEST, 0.0) for term, share in shares.items()}
