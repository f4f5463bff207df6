"""From an address to its article, politely and safely.

Holds the Scrapy engine with its download handler and middlewares, and the spider that reads one article.
"""
