"""From a source to the addresses of its articles.

Finds and polls a source's channels: its feeds, its sitemaps, and its listings (pages that list articles).
"""
