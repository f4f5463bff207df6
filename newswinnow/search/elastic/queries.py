"""Queries and orders in Elasticsearch's DSL."""

from typing import Any

from elasticsearch.dsl import Search
from elasticsearch.dsl import query as dsl

from newswinnow.search.documents import NUMBERS, keyword
from newswinnow.search.index import TEXT_WEIGHTS, Order
from newswinnow.search.query import And, Not, OneOf, Or, Phrase, Query, Range, sought_phrases


def matching(query: Query) -> Search[Any]:
    """Return a search that brings back no hits, for counting and for aggregations."""
    return Search().query(compiled(query)).extra(size=0)


def hits(query: Query, order: Order, size: int) -> Search[Any]:
    """Return a search for the places of the hits. The id sorts last: without it, paging drops hits."""
    direction = "asc" if order is Order.OLDEST else "desc"
    first: dict[str, Any] = {"find.seen" if order is Order.SEEN else "find.date": direction}
    if order is Order.SCORE:
        first = {"find.score": {"order": "desc", "missing": -1}}
    elif order is Order.RELEVANCE and any(sought_phrases(query)):
        first = {"_score": "desc"}
    keys: list[Any] = [first, {"find.id": direction}]
    return matching(query).sort(*keys).source(False).extra(size=size)


def compiled(query: Query) -> dsl.Query:
    match query:
        case Phrase(fields):
            return _any([_phrase(query, field) for field in fields])
        case OneOf(field, values):
            held = list(values if field in NUMBERS else map(keyword, values))
            return dsl.Bool(filter=[dsl.Terms(f"find.{field}", held)])
        case Range(field, low, high):
            bounds = {name: bound for name, bound in (("gte", low), ("lt", high)) if bound is not None}
            return dsl.Bool(
                filter=[dsl.Range(f"find.{field}", bounds) if bounds else dsl.Exists(field=f"find.{field}")]
            )
        case And(parts):
            return dsl.Bool(must=[compiled(part) for part in parts]) if parts else dsl.MatchAll()
        case Or(parts):
            return _any([compiled(part) for part in parts])
        case Not(part):
            return dsl.Bool(must_not=[compiled(part)])


def _phrase(phrase: Phrase, field: str) -> dsl.Query:
    words, boost = " ".join(phrase.words), TEXT_WEIGHTS[field]
    if phrase.prefix:
        return dsl.Prefix(f"words.{field}", {"value": words, "boost": boost})
    return dsl.MatchPhrase(f"words.{field}", {"query": words, "boost": boost})


def _any(clauses: list[dsl.Query]) -> dsl.Query:
    return dsl.Bool(should=clauses, minimum_should_match=1)
