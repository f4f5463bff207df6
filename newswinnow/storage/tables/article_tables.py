"""The tables of articles with their versions, snapshots and verdicts."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    false,
)

from newswinnow.storage.tables.columns import Id, LongText, Moment, metadata, partial_index, required

articles = Table(
    "articles",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),
    required("source_id", ForeignKey("sources.id")),
    required("url", Text),
    required("kind", Text),
    required("authors", JSON),
    Column("published", Text),
    Column("published_from", Text),
    Column("modified", Text),
    Column("modified_from", Text),
    Column("language", Text),
    Column("image", Text),
    required("seen", Moment, index=True),
    required("version", Integer),
    required("revision", Integer),  # counts every change, so that an index can refuse an older write
    Column("story_id", Id, index=True),
    Column("review", Text),
    required("imported", Boolean, server_default=false()),  # from an archive, so it alerts nobody
    Column("kept_since", Moment),  # when it became evidence, whose snapshots never expire
    Column("recheck_at", Moment),  # when such an article is read again
    Column("removed", Moment),  # when its page was found taken down
    partial_index("ix_articles_recheck", "recheck_at", where="recheck_at IS NOT NULL"),
    Index(None, "source_id", "seen"),
    sqlite_autoincrement=True,
)

versions = Table(
    "versions",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True),
    required("fingerprint", Text, index=True),
    Column("headline", Text, index=True),  # a key of the host, the title and the date
    required("seen", Moment),
    Column("title", Text),
    required("body", LongText),
    required("links", JSON, server_default="[]"),
    required("reextracted", Boolean, server_default=false()),  # our extractor changed, and not the page
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True),
    required("scored_at", Moment),
    required("status", Text),
    required("model", Text),
    Column("score", Double),
    required("flagged", Boolean),
    Column("domain", Text),
    Column("type", Text),
    required("domain_weights", JSON),
    required("stages", JSON),
    required("passages", JSON),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("id", Id, primary_key=True),
    required("source_id", ForeignKey("sources.id")),
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), index=True),  # null for a listing
    Column("version", Integer),
    Column("held_since", Moment),  # null once it is kept for good
    required("url", Text),
    required("status", Integer),
    required("reason", Text),
    required("headers", JSON),
    required("served_at", Moment),
    required("size", Integer),
    required("sha256", Text),
    required("body", LargeBinary),  # Zstandard; last, so that SQLite reads the other columns without it
    partial_index("ix_snapshots_held", "held_since", where="held_since IS NOT NULL"),
    sqlite_autoincrement=True,
)

calibrations = Table(
    "calibrations",
    metadata,
    Column("language", Text, primary_key=True),
    required("model", Text),
    required("log_odds", JSON),
    required("query", Text),
    required("made_at", Moment),
)

archive_imports = Table(
    "archive_imports",
    metadata,
    Column("sha256", Text, primary_key=True),  # of the file
    required("records", Integer),  # how many are done, so that an interrupted import goes on from there
)

claim_markup = Table(
    "claim_markup",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    required("reviews", JSON),
    Column("unread_source_id", Id, index=True),  # the article's source, until fact-checks are made of it
)
