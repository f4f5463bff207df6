"""The language of a text."""

import re
import threading

_GLANCE, _SAMPLE = 40, 200  # characters, from each of three places in the text
_SHORT = 120
_CLOSE = 12.0  # in log-likelihood
_NO_LANGUAGE = "zxx"
# py3langid loads its model when first asked, and would do so once for each thread that asks meanwhile.
_FIRST_USE = threading.Lock()


def language_of(text: str, declared: str) -> str | None:
    """Return the text's ISO 639 code. The page's own claim, often a template's, only settles close calls."""
    if not any(map(str.isalpha, text)):
        return None
    import py3langid  # with NumPy, which a process that only hands its pages on does not need

    claimed = re.split("[-_]", declared.strip().lower())[0]
    with _FIRST_USE:
        glanced = py3langid.classify(_sample(text, _GLANCE))[0]
    if glanced == claimed:
        return claimed
    ranking = py3langid.rank(_sample(text, _SAMPLE))
    language, best = ranking[0]
    if len(text) < _SHORT and best - dict(ranking).get(claimed, float("-inf")) < _CLOSE:
        return claimed
    return None if language == _NO_LANGUAGE else language


def _sample(text: str, size: int) -> str:
    if len(text) <= 3 * size:
        return text
    return " ".join(text[start : start + size] for start in (0, len(text) // 3, 2 * len(text) // 3))
