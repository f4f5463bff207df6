"""The tables of what analysts did."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, required

actions = Table(
    "actions",
    metadata,
    Column("id", Id, primary_key=True),
    required("story_id", ForeignKey("stories.id"), index=True),
    required("article_id", ForeignKey("articles.id"), index=True),  # which keeps it from retention
    required("version", Integer),
    required("user_id", ForeignKey("users.id")),
    required("at", Moment),
    required("kind", Text),
    Column("label", Text),
    required("note", Text, default=""),
    Column("assignee_id", ForeignKey("users.id")),
    required("flagged", Boolean),  # the story, at the time: a rescore does not rewrite the desk's record
    required("undone", Boolean, default=False),
    sqlite_autoincrement=True,
)
