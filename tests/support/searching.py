"""Shortcuts for the tests of search."""

from contextlib import contextmanager
from functools import cache

import pytest

from newswinnow.installation import Installation
from newswinnow.search import parser
from newswinnow.search.documents import documents_of
from newswinnow.search.field_kinds import FlagField, KeywordField
from newswinnow.search.fields import FACETS, FIELDS, KEYWORD_FIELDS
from newswinnow.search.in_memory import as_test
from newswinnow.search.index import Order
from newswinnow.search.query import And


def found(installation, text, order=Order.NEWEST):
    return [article.id for article in installation.finder.every(installation.finder.parse(text), order)]


def at_hand(installation):
    """Returns a function like `found`, which tries a query on each article as alerts do."""
    documents = documents_of(installation.database, list(installation.finder.every(And(), Order.NEWEST)))

    def tried(text):
        return [each.article.id for each in filter(as_test(installation.finder.parse(text)), documents)]

    return tried


@contextmanager
def later_release(installation, coasts):
    """The same data under three more fields, whose values follow from `coasts`, a list for each article."""

    def values(value_of):
        return lambda connection, ids: [
            (each, value_of(coast)) for each in ids for coast in coasts.get(each, [])
        ]

    keeper = {"values": values(lambda coast: coast == "North" and 7), "names": lambda _: [(7, "Test Keeper")]}
    with pytest.MonkeyPatch.context() as patch:
        for field in (
            KeywordField("coast", "north", "", values=values(str)),
            FlagField("coastal", "true", "", facet="Coastal", values=values(bool)),
            KeywordField("keeper", "test*", "", facet="Keeper", **keeper),
        ):
            for registry in (FIELDS, KEYWORD_FIELDS, FACETS) if field.facet else (FIELDS, KEYWORD_FIELDS):
                patch.setitem(registry, field.name, field)
        patch.setattr(parser, "_parser", cache(parser._parser.__wrapped__))
        with Installation(installation.settings) as later:
            yield later
