"""The index's tables, which the first migration creates."""

from sqlalchemy import column, table

from newswinnow.search.query import TEXT_FIELDS

LABELS = ("flagged", "status", "language", "domain", "type", "review")
_NUMBERS = ("id", "version", "revision", "source_id", "story_id", "published", "seen", "date", "day", "score")

# `priority` is the score, or -1 without one. `label_set` numbers the row's combination of labels, so
# that all of them are counted by counting one small integer.
documents = table("search_documents", *map(column, [*_NUMBERS, *LABELS, "priority", "label_set"]))
label_sets = table("search_label_sets", column("id"), column("labels"))
words = table("search_words", *map(column, ["rowid", "search_words", *TEXT_FIELDS]))
