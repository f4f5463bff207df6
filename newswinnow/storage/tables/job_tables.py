"""The tables of jobs, and of the workers that run them."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, Table, Text, UniqueConstraint

from newswinnow.storage.tables.columns import Id, Moment, metadata, partial_index, required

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

calls = Table(
    "calls",
    metadata,
    Column("id", Id, primary_key=True),
    required("sent_at", Moment),
    required("question", JSON),
    Column("answer", JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)
