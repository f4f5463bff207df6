"""The bounds on crawling. Sizes count bytes after decompression, and times are seconds."""

from datetime import timedelta

MAX_PAGE_BYTES = 10 << 20
MAX_TAGS = 500_000
MAX_DEPTH = 1000
PAGE_CPU_SECONDS = 10
TREE_CPU_SECONDS = 2  # of those, for the HTML parser, which reads the largest ordinary page in a fifth of it
FEED_CPU_SECONDS = 30
PARSING_BYTES = 700 << 20

MAX_FEED_BYTES = 50 << 20  # what the sitemap protocol allows
MAX_FEED_ENTRIES = 250_000
MAX_FEED_PARTS = 3_000_000  # XML tags or JSON values
MAX_XML_DEPTH = 100
MAX_ROBOTS_BYTES = 512 << 10  # RFC 9309 asks for at least 500 KiB
MAX_REDIRECTS = 10
REDIRECT_SECONDS = 120.0
MAX_CONNECTIONS = 1000
MAX_UNPARSED = 8  # responses in memory; the others wait as they were sent, on disk if they are large

MAX_HOLD = 40.0  # so that a killed worker frees its hosts within a minute
MAX_WAIT = 45.0
MAX_CRAWL_DELAY = 600.0  # below RUN_SECONDS, or a spider could never make its second request
MAX_RETRY_AFTER = 3600.0

RUN_SECONDS = 720.0  # after which a spider's run waits for no more turns
RUN_REQUESTS = 200
POLL_REQUESTS = 60
POLL_SECONDS = 180.0
MAX_FEEDS = 10
MAX_SITEMAPS = 6
MAX_SECTIONS = 10
MAX_SECTION_DEPTH = 2
MAX_PAGE_LINKS = 500
FOUND_SITEMAP_CHILDREN = 5
FOUND_SITEMAP_LINKS = 2000
WATCHED_ENTRIES = 500  # the undated ones at the two ends of a sitemap
MAX_ADDITIONS = 200  # more at once are an archive, not news
NAMED_SITEMAP_CHILDREN = 50
NAMED_SITEMAP_LINKS = 50_000
MAX_INDEX_DEPTH = 3
RECENT = timedelta(days=2)  # how long a news sitemap keeps an article

MAX_RENDERS = 4
MAX_RENDER_REQUESTS = 100
