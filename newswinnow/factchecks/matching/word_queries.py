"""Queries for the articles that use a text's words."""

from collections.abc import Iterable

from detector.text.words import words
from newswinnow.search.query import And, Phrase, Query


def having(phrases: Iterable[str]) -> Query:
    """Return the query for the articles whose headline or text has every one of the words or phrases."""
    return And(tuple(Phrase(("title", "body"), tuple(words(phrase))) for phrase in phrases))
