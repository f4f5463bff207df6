"""The tables of articles, their versions and verdicts, and texts sent to be scored."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, required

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
    required("body", Text),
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

text_batches = Table(
    "text_batches",
    metadata,
    Column("id", Id, primary_key=True),
    required("sent_at", Moment),
    required("texts", JSON),
    Column("verdicts", JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)
