"""Downloader middlewares, one purpose each.

`harvester.fetching.settings` gives their order among Scrapy's own.
"""
