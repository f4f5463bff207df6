"""The index's tables, which the first migration creates."""

from sqlalchemy import column, table

from newswinnow.search.query import TEXT_FIELDS

LABELS = ("flagged", "status", "language", "domain", "type", "review")
NUMBERS = ("id", "version", "revision", "source_id", "story_id", "published", "seen", "date", "day", "score")

# `priority` is the score, or -1 without one. Labels come in few combinations, so a document holds only the
# number of its `label_set`: rows stay narrow, and one count of numbers gives the facets of every label.
documents = table("search_documents", *map(column, [*NUMBERS, "priority", "label_set"]))
label_sets = table("search_label_sets", *map(column, ["id", "labels", *LABELS]))
words = table("search_words", *map(column, ["rowid", "search_words", *TEXT_FIELDS]))
