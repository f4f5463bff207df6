"""From an address to its article, politely and safely.

Holds the Scrapy engine with its download handler and middlewares, and the spider that reads one article.
"""

import os

# Read when Scrapy's cookie middleware is imported. It would else download this list, past guard and proxy.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
