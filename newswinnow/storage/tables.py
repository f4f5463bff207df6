"""The tables of sources, articles and work. A change here needs a migration."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)


class Moment(TypeDecorator[datetime]):
    """A time with a zone, kept as Unix seconds so that both databases compare and bucket it alike."""

    impl = Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


class Span(TypeDecorator[timedelta]):
    """A duration, kept as seconds."""

    impl = Double
    cache_ok = True

    def process_bind_param(self, value: timedelta | None, dialect: Dialect) -> float | None:
        return None if value is None else value.total_seconds()

    def process_result_value(self, value: float | None, dialect: Dialect) -> timedelta | None:
        return None if value is None else timedelta(seconds=value)


Id = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers only INTEGER keys by itself

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where))


def required(name: str, *definition: Any, **options: Any) -> Column[Any]:
    return Column(name, *definition, nullable=False, **options)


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
    required("host", Text),  # of its articles, which for a feed on a feed service is not that of `url`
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
    required("removed", Boolean, default=False),  # the row stays, for its articles
    required("added_at", Moment),
    required("next_poll_at", Moment, index=True),
    required("poll_wanted", Boolean, default=False),
    Column("pace", Span),
    required("failures", Integer, default=0),
    required("memory", JSON, default={}),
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

links = Table(
    "links",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),
    required("source_id", ForeignKey("sources.id")),
    required("url", Text),
    required("found_at", Moment),
    Column("dated", Moment),
    required("backfill", Boolean),
    required("followed", Boolean),  # found on a listing that was itself a link
    required("outcome", Text),
    Column("detail", Text),
    required("attempts", Integer, default=0),
    required("reads", Integer, default=0),
    Column("due_at", Moment),
    Column("fetched_at", Moment),
    Column("reread_at", Moment),
    Column("article_id", ForeignKey("articles.id", ondelete="SET NULL"), index=True),
    Index(None, "source_id", "outcome"),
    Index(None, "source_id", "fetched_at"),
    partial_index("ix_links_due", "source_id", "backfill", "attempts", "id", where="due_at IS NOT NULL"),
    partial_index("ix_links_reread", "reread_at", where="reread_at IS NOT NULL"),
    sqlite_autoincrement=True,  # a fetch in flight must never settle a new row that took a deleted one's id
)

hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    required("free_at", Double),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    required("kind", Text),
    required("subject", Id),
    Column("lane", Text),
    required("priority", Integer),
    required("state", Text),
    Column("due_at", Moment),  # when a waiting job may start, or a running one's lease ends; else null
    required("again", Boolean),  # asked for anew while it ran
    required("attempts", Integer),
    Column("lease", Text),
    Column("sent_at", Moment),  # when its id last went to the broker
    Column("ended_at", Moment),
    Column("detail", Text),
    UniqueConstraint("kind", "subject"),
    Index(None, "kind", "state", "ended_at"),
    partial_index("ix_jobs_due", "kind", "priority", "due_at", where="due_at IS NOT NULL"),
    partial_index("ix_jobs_sent", "kind", "sent_at", where="sent_at IS NOT NULL"),
    partial_index("ix_jobs_lane", "lane", where="state = 'running'", unique=True),
    sqlite_autoincrement=True,
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    required("role", Text),
    required("started_at", Moment),
    required("seen_at", Moment),
    Column("problem", Text),
    Column("model", Text),
)
