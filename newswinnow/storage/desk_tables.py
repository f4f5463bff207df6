"""The tables of stories, reviews and alerts. A change here needs a migration."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from newswinnow.storage.account_tables import users
from newswinnow.storage.tables import Id, Moment, metadata, partial_index, required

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
    Column("assignee_id", ForeignKey(users.c.id)),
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

actions = Table(
    "actions",
    metadata,
    Column("id", Id, primary_key=True),
    required("story_id", ForeignKey("stories.id"), index=True),
    required("article_id", ForeignKey("articles.id"), index=True),  # which keeps it from retention
    required("version", Integer),
    required("user_id", ForeignKey(users.c.id)),
    required("at", Moment),
    required("kind", Text),
    Column("label", Text),
    required("note", Text, default=""),
    Column("assignee_id", ForeignKey(users.c.id)),
    required("flagged", Boolean),  # the story, at the time: a rescore does not rewrite the desk's record
    required("undone", Boolean, default=False),
    sqlite_autoincrement=True,
)

source_days = Table(
    "source_days",
    metadata,
    Column("day", Integer, primary_key=True),  # since 1970, in UTC
    Column("source_id", ForeignKey("sources.id"), primary_key=True),
    required("articles", Integer),
    required("scored", Integer),
    required("flagged", Integer),
    sqlite_with_rowid=False,
)

destinations = Table(
    "destinations",
    metadata,
    Column("id", Id, primary_key=True),
    required("name", Text, unique=True),
    required("url", Text),
    required("watches_sources", Boolean),
    Column("problem", Text),
    Column("failed_at", Moment),
    Column("delivered_at", Moment),
    Column("warned_at", Moment),  # of sources in trouble
    sqlite_autoincrement=True,
)

searches = Table(
    "searches",
    metadata,
    Column("id", Id, primary_key=True),
    required("name", Text),
    required("query", Text),
    required("owner_id", ForeignKey(users.c.id)),
    required("token", Text, unique=True),
    Column("destination_id", ForeignKey("destinations.id", ondelete="SET NULL")),
    required("cadence", Text),
    required("created_at", Moment),
    required("alerts_since", Moment),
    sqlite_autoincrement=True,
)

matches = Table(
    "matches",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("search_id", ForeignKey("searches.id", ondelete="CASCADE"), primary_key=True),
    required("article_id", Id),
    Column("due_at", Moment),  # null once it is sent
    partial_index("ix_matches_due", "search_id", "due_at", where="due_at IS NOT NULL"),
)

troubles = Table(
    "troubles",
    metadata,
    Column("destination_id", ForeignKey("destinations.id", ondelete="CASCADE"), primary_key=True),
    Column("source_id", ForeignKey("sources.id"), primary_key=True),
    Column("due_at", Moment),  # null once it is sent; the row goes when the source recovers
)

previews = Table(
    "previews",
    metadata,
    Column("id", Id, primary_key=True),
    required("asked_at", Moment),
    required("source", JSON),
    Column("findings", JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)
