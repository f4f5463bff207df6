"""The tables of stories, and of the keys by which reprints find each other."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Table

from newswinnow.storage.tables.columns import Id, Moment, metadata, partial_index, required

# SQLite uses a partial index only for a query that repeats its condition.
OPEN = "review_id IS NULL AND (flagged OR assignee_id IS NOT NULL)"
PASSED_OVER = "review_id IS NULL AND scored AND NOT flagged"

stories = Table(
    "stories",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # that of its first article
    Column("article_id", ForeignKey("articles.id", ondelete="SET NULL"), index=True),  # the one to read
    required("score", Double),
    required("scored", Boolean),
    required("flagged", Boolean),
    required("first_seen", Moment),
    required("last_seen", Moment),
    required("lot", Double),  # drawn once; the lowest lots are the random sample
    required("sampled", Boolean),
    Column("review_id", Id),  # the action that stands; a foreign key would make a cycle
    Column("assignee_id", ForeignKey("users.id")),
    partial_index("ix_stories_open", "score", "id", "last_seen", "assignee_id", "article_id", where=OPEN),
    partial_index("ix_stories_lot", "lot", "first_seen", where=PASSED_OVER),
    partial_index("ix_stories_reviewed", "review_id", where="review_id IS NOT NULL"),
)

bands = Table(
    "bands",
    metadata,
    Column("key", Id, primary_key=True, autoincrement=False),
    required("article_id", ForeignKey("articles.id", ondelete="CASCADE"), index=True),  # the first to have it
)
