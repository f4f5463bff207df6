"""The tables of sources, their lists, and the crawl of each."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, Span, metadata, partial_index, required

lists = Table(
    "lists",
    metadata,
    Column("id", Id, primary_key=True),
    required("name", Text, unique=True),
    sqlite_autoincrement=True,
)

sources = Table(
    "sources",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),
    required("url", Text),
    required("host", Text, index=True),  # of its articles: for a feed on a feed service, not that of `url`
    required("name", Text),
    required("former_names", JSON, default=[]),  # so that a saved search outlives a renaming
    Column("list_id", ForeignKey("lists.id", ondelete="SET NULL"), index=True),
    required("tags", JSON),
    Column("interval", Span),  # the user's choice; without one, `pace` counts
    required("include", JSON),
    required("exclude", JSON),
    Column("body_selector", Text),
    required("render", Text),
    required("backfill", Integer),
    required("paused", Boolean),
    required("role", Text, server_default="ordinary"),
    required("removed", Boolean, default=False),  # the row stays, for its articles
    required("added_at", Moment),
    required("next_poll_at", Moment, index=True),
    required("poll_wanted", Boolean, default=False),
    Column("asked_at", Moment),  # when a user asked for a crawl that has not begun
    Column("pace", Span),
    required("failures", Integer, default=0),
    required("memory", JSON, default={}),
    required("cache_busters", JSON, server_default="[]"),  # query parameters that tell no articles apart
    required("listings", JSON, default=[]),
    Column("polled_at", Moment),
    Column("succeeded_at", Moment),
    Column("last_article_at", Moment),
    required("health", Text, default="new"),
    Column("cause", Text),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Id, primary_key=True),
    required("source_id", ForeignKey("sources.id"), index=True),
    required("started_at", Moment),
    required("finished_at", Moment),
    required("found", Integer),
    required("outcomes", JSON),
    Column("problem", Text),
)

FORGETTABLE = "article_id IS NULL OR outcome = 'duplicate'"  # the links by which no article is read again

links = Table(
    "links",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),
    required("source_id", ForeignKey("sources.id")),
    required("url", Text),
    required("found_at", Moment),
    Column("listed_at", Moment),  # when a poll last listed it, to within a week
    Column("dated", Moment),
    Column("item", JSON(none_as_null=True)),  # what its feed says of it
    required("priority", Integer, server_default="0"),
    required("backfill", Boolean),
    required("followed", Boolean),  # found on a listing that was itself a link
    required("outcome", Text),
    Column("detail", Text),
    required("attempts", Integer, default=0),
    required("unanswered", Integer, server_default="0"),  # attempts in a row that never returned
    required("reads", Integer, default=0),
    Column("due_at", Moment),
    Column("retry_at", Moment),  # from when a poll that lists it makes it due again
    Column("fetched_at", Moment),
    Column("reread_at", Moment),
    Column("article_id", ForeignKey("articles.id", ondelete="SET NULL"), index=True),
    Index(None, "source_id", "outcome"),
    Index(None, "source_id", "fetched_at"),
    partial_index("ix_links_due", "source_id", "priority", "attempts", "id", where="due_at IS NOT NULL"),
    partial_index("ix_links_failed", "source_id", where="retry_at IS NOT NULL"),
    partial_index("ix_links_backfill", "source_id", where="backfill"),
    partial_index("ix_links_listed", "source_id", "listed_at", where=FORGETTABLE),
    partial_index("ix_links_reread", "reread_at", where="reread_at IS NOT NULL"),
    sqlite_autoincrement=True,  # a fetch in flight must never settle a new row that took a deleted one's id
)

hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    required("free_at", Double),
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
