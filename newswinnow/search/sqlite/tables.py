"""The index's tables, which the migrations create."""

from sqlalchemy import TableClause, column, table

from newswinnow.search.documents import NUMBERS
from newswinnow.search.fields import KEYWORD_FIELDS
from newswinnow.search.query import TEXT_FIELDS

# `priority` is the score, or -1 without one.
documents = table("search_documents", *map(column, [*NUMBERS, "revision", "priority", "label_set"]))
label_sets = table("search_label_sets", *map(column, ["id", "labels"]))  # a JSON list of `field:value`
keywords = table("search_keywords", *map(column, ["field", "value", "id"]))  # those that are no labels
# The lowest id among the documents whose `date` or `seen`, whichever is later, falls on each day.
days = table("search_days", *map(column, ["day", "first_id"]))


def label_fields() -> set[str]:
    """Return the keyword fields that have a facet.

    Their values come in few combinations, so a document holds only the number of its `label_set`: rows stay
    narrow, and one count of those numbers gives every facet.
    """
    return {name for name, field in KEYWORD_FIELDS.items() if field.facet}


def words_table(suffix: str = "") -> TableClause:
    """Return the FTS5 table. It has a column of its own name, for matches and commands."""
    name = f"search_words{suffix}"
    return table(name, *map(column, ["rowid", name, *TEXT_FIELDS]))


words = words_table()
