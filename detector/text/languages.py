"""Tell a text's language, and count its words in any script."""

import re
from collections.abc import Collection, Mapping

import py3langid

# Chinese, Japanese, Thai, Lao, Khmer and Burmese put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")
_SAMPLED_CHARACTERS = 1_000
# A few words fit several languages. Another must be this much likelier, in log odds, to count.
_DOUBT = 10.0


def language_of(text: str, expected: Collection[str] = ()) -> str:
    """Return the ISO 639 code of a text's language. Where it is in doubt, one of `expected` wins."""
    return likeliest(likely_languages(text), expected)


def likely_languages(text: str) -> dict[str, float]:
    """Return the log likelihood of each language for the start of a text."""
    return dict(py3langid.rank(text[:_SAMPLED_CHARACTERS].encode(errors="replace").decode()))


def likeliest(likelihoods: Mapping[str, float], expected: Collection[str] = ()) -> str:
    """Return the likeliest language, or one of `expected` that is nearly as likely."""
    return max(likelihoods, key=lambda language: likelihoods[language] + _DOUBT * (language in expected))


def count_words(text: str) -> int:
    """Return the number of words in a text. In a script without spaces, two characters count as one."""
    return len(_WORD.findall(text))
