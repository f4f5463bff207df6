"""The tables of figures that are counted as articles arrive."""

from sqlalchemy import Column, ForeignKey, Integer, Table

from newswinnow.storage.tables.columns import metadata, required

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
