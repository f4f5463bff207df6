"""The SQL of sources, their lists, and the crawl of each."""
