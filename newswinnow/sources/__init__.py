"""Crawl lists: what a person can say of a source, and the files in which they say it."""
