"""Queries and orders in Elasticsearch's language."""

from typing import Any

from newswinnow.search.index import TEXT_WEIGHTS, Order
from newswinnow.search.query import And, Not, OneOf, Or, Phrase, Query, Range, sought_phrases


def compiled(query: Query) -> dict[str, Any]:
    match query:
        case Phrase(fields):
            return _any([_phrase(query, field) for field in fields])
        case OneOf(field, values):
            return {"bool": {"filter": {"terms": {f"find.{field}": list(values)}}}}
        case Range(field, low, high):
            bounds = {name: bound for name, bound in (("gte", low), ("lt", high)) if bound is not None}
            test = {"range": {f"find.{field}": bounds}} if bounds else {"exists": {"field": f"find.{field}"}}
            return {"bool": {"filter": test}}
        case And(parts):
            return {"bool": {"must": [compiled(part) for part in parts]}} if parts else {"match_all": {}}
        case Or(parts):
            return _any([compiled(part) for part in parts])
        case Not(part):
            return {"bool": {"must_not": compiled(part)}}


def sort_keys(query: Query, order: Order) -> list[dict[str, Any]]:
    """The id comes last: without a unique key, paging drops hits."""
    direction = "asc" if order is Order.OLDEST else "desc"
    first: dict[str, Any] = {"find.seen" if order is Order.SEEN else "find.date": direction}
    if order is Order.SCORE:
        first = {"find.score": {"order": "desc", "missing": -1}}
    elif order is Order.RELEVANCE and any(sought_phrases(query)):
        first = {"_score": "desc"}
    return [first, {"find.id": direction}]


def _phrase(phrase: Phrase, field: str) -> dict[str, Any]:
    kind, key = ("prefix", "value") if phrase.prefix else ("match_phrase", "query")
    return {kind: {f"words.{field}": {key: " ".join(phrase.words), "boost": TEXT_WEIGHTS[field]}}}


def _any(clauses: list[dict[str, Any]]) -> dict[str, Any]:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}
