"""What both indexes record in SQL. The tables of SQLite's own index are in `search.sqlite`."""

from sqlalchemy import Column, Table, Text

from newswinnow.storage.tables.columns import metadata

# The search fields for which the articles that were stored before them have been queued for indexing.
indexed_fields = Table("indexed_fields", metadata, Column("name", Text, primary_key=True))
