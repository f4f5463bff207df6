"""The tables of what analysts did, of why stories wait for them, and of what they have open."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, required

actions = Table(
    "actions",
    metadata,
    Column("id", Id, primary_key=True),
    required("story_id", ForeignKey("stories.id"), index=True),
    required("article_id", ForeignKey("articles.id"), index=True),  # which keeps it from retention
    required("version", Integer),
    required("user_id", ForeignKey("users.id")),
    required("at", Moment, index=True),
    required("kind", Text),
    Column("label", Text),
    required("note", Text, default=""),
    Column("assignee_id", ForeignKey("users.id")),
    required("flagged", Boolean),  # the story, at the time: a rescore does not rewrite the desk's record
    required("undone", Boolean, default=False),
    Column("batch_id", Id, index=True),  # the first of the actions that were made at once; null on that one
    Column("target_id", Id),  # the action that an undo takes back, or the review that caused a split
    Column("other_article_id", Id, index=True),  # across a split or a join
    Column("move", JSON(none_as_null=True)),  # what a split or a join moved
    sqlite_autoincrement=True,
)

triggers = Table(
    "triggers",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", Text, primary_key=True),
    required("version", Integer),
    required("strength", Double),
    required("detail", Text),
    required("raised_at", Moment),
    required("answered", Boolean),
)

# The article that each analyst opened last.
openings = Table(
    "openings",
    metadata,
    Column("user_id", ForeignKey("users.id"), primary_key=True),
    required("article_id", ForeignKey("articles.id", ondelete="CASCADE")),
    required("at", Moment),
)
