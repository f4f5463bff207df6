"""The tables of saved searches, destinations, and what is due to them."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, partial_index, required

destinations = Table(
    "destinations",
    metadata,
    Column("id", Id, primary_key=True),
    required("name", Text, unique=True),
    required("url", Text),
    required("url_version", Integer, server_default="1"),  # lets a form say which secret URL it was based on
    required("watches_sources", Boolean),
    Column("problem", Text),
    Column("failing_since", Moment),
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
    required("feed_version", Integer, server_default="1"),  # lets a form say which token it was based on
    Column("destination_id", ForeignKey("destinations.id", ondelete="SET NULL")),
    required("cadence", Text),
    required("min_outlets", Integer, server_default="1"),
    required("created_at", Moment),
    required("alerts_since", Moment),
    sqlite_autoincrement=True,
)

# A saved search with members is a beat.
beat_members = Table(
    "beat_members",
    metadata,
    Column("search_id", ForeignKey("searches.id", ondelete="CASCADE"), primary_key=True),
    Column("user_id", ForeignKey("users.id"), primary_key=True),
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Id, primary_key=True),
    required("search_id", ForeignKey("searches.id", ondelete="CASCADE")),
    required("topic", Text),  # what it is about; a search alerts once on each
    Column("article_id", ForeignKey("articles.id", ondelete="SET NULL"), index=True),  # the one that it names
    required("found_at", Moment, index=True),
    Column("due_at", Moment),  # null once every recipient has it
    required("sent_to", JSON, server_default="[]"),  # the keys of the recipients that have it
    Index(None, "search_id", "topic"),
    partial_index("ix_alerts_due", "search_id", "due_at", where="due_at IS NOT NULL"),
    sqlite_autoincrement=True,
)

troubles = Table(
    "troubles",
    metadata,
    Column("destination_id", ForeignKey("destinations.id", ondelete="CASCADE"), primary_key=True),
    Column("source_id", ForeignKey("sources.id"), primary_key=True),
    Column("due_at", Moment),  # null once every recipient has it; the row goes when the source recovers
    required("sent_to", JSON, server_default="[]"),
)
