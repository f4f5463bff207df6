"""Find the wordings by which a text judges, contests, reports or negates a statement."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from detector.text.words import words

KINDS = ("verdict", "denial", "hearsay", "negation")
VERDICT, DENIAL, HEARSAY, NEGATION, QUESTION = range(len(KINDS) + 1)
DOUBTS = [VERDICT, DENIAL]
_WORDINGS = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
LANGUAGES = frozenset(_WORDINGS)
_SCOPE = 3


def count_cues(sentence: str, language: str) -> list[int]:
    """Return the number of a sentence's cues of each of `KINDS`, and last whether it asks a question."""
    kinds = [cue.lastgroup for cue in _cues(sentence, language)]
    return [*map(kinds.count, KINDS), any(mark in sentence for mark in "?？؟")]


def negated_words(sentence: str, language: str) -> str:
    """Return the few words that follow each of a sentence's negations."""
    negations = (cue for cue in _cues(sentence, language) if cue.lastgroup == KINDS[NEGATION])
    return " ".join(word for cue in negations for word in cue.string[cue.end() :].split()[:_SCOPE])


def _cues(sentence: str, language: str) -> Iterable[re.Match[str]]:
    return _pattern(language).finditer(" ".join(words(sentence))) if language in LANGUAGES else []


@cache
def _pattern(language: str) -> re.Pattern[str]:
    kinds = (
        f"(?P<{kind}>{'|'.join(map(_wording, _WORDINGS[language][kind].split(', ')))})" for kind in KINDS
    )
    return re.compile(rf"(?<!\S)(?:{'|'.join(kinds)})(?!\S)")


def _wording(wording: str) -> str:
    return r"\S*".join(" ".join(words(part)) for part in wording.split("*"))
