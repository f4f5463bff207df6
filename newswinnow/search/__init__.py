"""The query language, and the two indexes that answer it: SQLite's and the search server's.

`fields` is the registry of what a query can name, and `finder` is what the rest of the platform calls.
"""
