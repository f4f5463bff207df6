"""A query tried on documents at hand. It needs no index, so it costs the same on an archive of any size."""

from collections.abc import Callable

from newswinnow.search.documents import IndexDocument, keyword
from newswinnow.search.query import And, Not, OneOf, Or, Phrase, Query, Range

DocumentTest = Callable[[IndexDocument], bool]


def as_test(query: Query) -> DocumentTest:
    """Return a function that says whether an index would find a document for the query."""
    match query:
        case Phrase(fields, words, prefix):
            sought = f" {' '.join(words)}{'' if prefix else ' '}"
            return lambda document: any(sought in f" {document.words[field]} " for field in fields)
        case OneOf(field, values):
            wanted = set(map(keyword, values))
            return lambda document: not wanted.isdisjoint(_keywords(document, field))
        case Range(field, low, high):
            return lambda document: _is_within(document.numbers[field], low, high)
        case Not(part):
            excluded = as_test(part)
            return lambda document: not excluded(document)
        case And(parts) | Or(parts):
            tests, combine = list(map(as_test, parts)), all if isinstance(query, And) else any
            return lambda document: combine(test(document) for test in tests)


def _keywords(document: IndexDocument, field: str) -> list[str]:
    return [keyword(document.numbers[field])] if field in document.numbers else document.keywords[field]


def _is_within(value: float | None, low: float | None, high: float | None) -> bool:
    return value is not None and (low is None or low <= value) and (high is None or value < high)
