"""The tables of saved searches, destinations, and what is due to them."""

from sqlalchemy import Boolean, Column, ForeignKey, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, partial_index, required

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
    required("owner_id", ForeignKey("users.id")),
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
