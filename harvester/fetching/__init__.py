"""From an address to its article, politely and safely.

Holds the Scrapy engine, the address guard, robots.txt and the turns that requests take at each host.
"""
