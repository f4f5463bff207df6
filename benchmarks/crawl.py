"""Articles crawled and stored for each CPU-second, beside Scrapy with trafilatura.

    python -m benchmarks.crawl PAGES/zyte PAGES/fundus

The saved pages (`*.html.gz`) are served from loopback by 20 outlets, each with a feed. Each side runs in
a fresh process, first on one outlet to load its libraries, and is then timed on the others. The peer writes
JSON Lines; newswinnow writes its database, with every host's turn and every job.
"""

import gzip
import json
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from aiohttp import web

from benchmarks.outlets import feed, html, outlets
from benchmarks.processes import own_cpu_seconds

OUTLETS = 20


def ours(feeds: list[str]) -> dict[str, tuple[int, float]]:
    from newswinnow.articles.store import articles
    from newswinnow.installation import Installation
    from newswinnow.pipeline.catch_up import catch_up
    from newswinnow.pipeline.events import JobKind
    from newswinnow.settings import Settings
    from newswinnow.sources import manage
    from newswinnow.sources.spec import validate

    def run(urls: list[str], *kinds: JobKind) -> tuple[int, float]:
        started = own_cpu_seconds()
        manage.crawl_now(
            database, [added.id for added in manage.add(database, [validate(url=url) for url in urls])]
        )
        for _ in catch_up(installation, kinds):
            pass
        with database.read() as connection:
            return articles.count(connection), own_cpu_seconds() - started

    with tempfile.TemporaryDirectory() as home:
        installation = Installation(Settings(home=home, allow_networks="127.0.0.0/8", crawl_delay=0))
        database = installation.database
        warm, _ = run(feeds[:1], JobKind.HARVEST, JobKind.INDEX, JobKind.STORY)
        stored, crawling = run(feeds[1:], JobKind.HARVEST)
        _, after = run([], JobKind.INDEX, JobKind.STORY)
    return {
        "newswinnow": (stored - warm, crawling),
        "  and indexed and grouped": (stored - warm, crawling + after),
    }


def peer(feeds: list[str]) -> dict[str, tuple[int, float]]:
    import scrapy
    import trafilatura
    from scrapy.crawler import CrawlerProcess
    from scrapy.exceptions import DontCloseSpider

    class News(scrapy.Spider):
        name, start_urls = "news", feeds[:1]
        started, stored = None, 0

        def parse(self, response):
            return response.follow_all(response.xpath("//item/link/text()").getall(), self.article)

        def article(self, response):
            if record := trafilatura.extract(
                response.body, response.url, output_format="json", with_metadata=True, include_comments=False
            ):
                self.stored += 1
                yield json.loads(record)

    def begin_timing(spider):
        if spider.started is None:
            spider.started, spider.stored = own_cpu_seconds(), 0
            for url in feeds[1:]:
                crawler.engine.crawl(scrapy.Request(url))
            raise DontCloseSpider

    with tempfile.TemporaryDirectory() as folder:
        process = CrawlerProcess(
            {
                "FEEDS": {f"{folder}/articles.jsonl": {"format": "jsonlines"}},
                "LOG_ENABLED": False,
                "ROBOTSTXT_OBEY": True,
                "TELNETCONSOLE_ENABLED": False,
                "REMOTE_CONTROL_ENABLED": False,
            }
        )
        crawler = process.create_crawler(News)
        crawler.signals.connect(begin_timing, scrapy.signals.spider_idle)
        process.crawl(crawler)
        process.start()
    return {"Scrapy with trafilatura": (crawler.spider.stored, own_cpu_seconds() - crawler.spider.started)}


def main(folders: list[str]) -> None:
    pages = [
        gzip.decompress(file.read_bytes())
        for folder in folders
        for file in sorted(Path(folder).glob("*.html.gz"))
    ]

    async def answer(outlet: int, request: web.BaseRequest) -> web.Response:
        if request.path == "/feed.xml":
            return feed(request, (f"/news/{number}" for number in range(outlet, len(pages), OUTLETS)))
        number = request.path.removeprefix("/news/")
        return html(pages[int(number)]) if number.isdigit() else web.Response(status=404)

    results = {}
    with outlets(OUTLETS, answer) as origins:
        for contestant in (peer, ours):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                results |= pool.submit(contestant, [f"{origin}/feed.xml" for origin in origins]).result()
    rates = {name: stored / seconds for name, (stored, seconds) in results.items()}
    for name, rate in rates.items():
        ratio = rate / rates["Scrapy with trafilatura"]
        print(f"{name:28}{results[name][0]:5} articles{rate:8.1f} for each CPU-second{ratio:7.2f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
