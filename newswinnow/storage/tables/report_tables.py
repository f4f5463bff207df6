"""The tables of figures that are counted as articles come, change and go."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from newswinnow.storage.tables.columns import Id, metadata, required

# How each article stands in the two tables below. A row outlives its article until it is taken off them.
counted_articles = Table(
    "counted_articles",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    required("day", Integer),
    required("source_id", Id),
    required("status", Text),
    required("flagged", Boolean),
)

source_days = Table(
    "source_days",
    metadata,
    Column("day", Integer, primary_key=True),  # of first sight; since 1970, in UTC
    Column("source_id", ForeignKey("sources.id"), primary_key=True),
    required("articles", Integer),
    required("scored", Integer),
    required("flagged", Integer),
    sqlite_with_rowid=False,
)

status_totals = Table(
    "status_totals",
    metadata,
    Column("status", Text, primary_key=True),
    required("articles", Integer),
    required("flagged", Integer),
)
