"""Importing articles that were collected elsewhere: WARC files, and tables of texts."""
