"""The crawl of one source: polling it, fetching its links, its pace and its health."""
