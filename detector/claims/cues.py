"""Find the wordings by which a text judges, contests, reports or negates a statement."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from detector.text.words import words

KINDS = ("verdict", "denial", "hearsay", "negation")
_WORDINGS = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
LANGUAGES = frozenset(_WORDINGS)


def count_cues(sentence: str, language: str) -> list[int]:
    """Return the number of a sentence's cues of each of `KINDS`, and last whether it asks a question."""
    found = _pattern(language).finditer(" ".join(words(sentence))) if language in LANGUAGES else []
    kinds = [cue.lastgroup for cue in found]
    return [*map(kinds.count, KINDS), any(mark in sentence for mark in "?？؟")]


@cache
def _pattern(language: str) -> re.Pattern[str]:
    kinds = (
        f"(?P<{kind}>{'|'.join(map(_wording, _WORDINGS[language][kind].split(', ')))})" for kind in KINDS
    )
    return re.compile(rf"(?<!\S)(?:{'|'.join(kinds)})(?!\S)")


def _wording(wording: str) -> str:
    return r"\S*".join(" ".join(words(part)) for part in wording.split("*"))
