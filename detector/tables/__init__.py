"""The one reader of users' tables: delimited text, JSON Lines, gzip of either, and xlsx."""

from detector.tables.reading import read_rows, read_table
from detector.tables.rows import MissingColumn, Row

__all__ = ["MissingColumn", "Row", "read_rows", "read_table"]
