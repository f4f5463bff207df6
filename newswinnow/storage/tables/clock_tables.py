"""The one row that records the clock."""

from sqlalchemy import Column, Integer, Table

from newswinnow.storage.tables.columns import Moment, metadata, required

clock = Table(
    "clock",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("read_at", Moment),  # what it last showed, right or wrong
    required("trusted", Moment),  # the latest time that is believed to have come
)
