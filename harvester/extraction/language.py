"""The language of a text."""

import py3langid

_SAMPLE = 400


def language_of(text: str, declared: str | None) -> str | None:
    return py3langid.classify(text[:_SAMPLE])[0] if text else None
