"""Keep cleaned texts on disk: once their embeddings are cached, cleaning is most of a training run."""

import hashlib
import inspect
from collections.abc import Sequence
from functools import cache

from detector.disk_cache import cached, user_cache
from detector.text import cleaning, furniture, outlets, sentences


def clean_all(texts: Sequence[str]) -> list[str]:
    """Return `clean(text)` for each text, cleaning only those that are new."""
    found = cached(
        user_cache() / "cleaned", _version(), texts, lambda new: [cleaning.clean(t).encode() for t in new]
    )
    return [text.decode() for text in found]


@cache
def _version() -> str:
    """Return a digest of the cleaning rules, so that a change to them is never answered from the cache."""
    rules = "".join(map(inspect.getsource, (cleaning, furniture, outlets, sentences)))
    return hashlib.sha256(rules.encode()).hexdigest()
