"""Getting sources and articles in."""

import gzip
import time

from benchmarks.analyst import Analyst
from benchmarks.features.bench import API, COMMAND, PAGE, PYTHON, Bench, Timings, serving
from benchmarks.newsfeed import as_story
from benchmarks.stopwatch import command_line, python, running
from tests.support.archives import warc_record
from tests.support.commands import eventually
from tests.support.desk import prose, reprinted
from tests.support.sites import Site

HARVEST = """
import sys, ipaddress, harvester
options = harvester.Options(crawl_delay=0, allow_networks=(ipaddress.ip_network("127.0.0.0/8"),))
list(harvester.harvest(sys.argv[1], options))
"""
EXTRACT = """
import sys, gzip, harvester
for name in sys.argv[1:]: harvester.extract(gzip.open(name).read())
"""


def import_sources(bench: Bench) -> Timings:
    rows = [(f"outlet-{number}.example", f"List {number % 20}") for number in range(bench.size.sources)]
    file = bench.csv(("url", "list"), rows)
    with bench.installation() as installation:
        yield "import sources", COMMAND, command_line(installation, "sources", "import", file)
    for interface, action in {
        API: lambda analyst: analyst.ask("/api/v1/sources/import", "POST", files={"file": file.read_bytes()}),
        PAGE: lambda analyst: analyst.submit("/sources/import", text=file.read_text()),
    }.items():
        with bench.installation() as installation, running("web", installation) as server:
            yield "import sources", interface, server.time(action)


def scan(bench: Bench) -> Timings:
    def until_scored(analyst: Analyst) -> None:
        judged = "/api/v1/articles?limit=1&q=NOT status:pending"
        eventually(lambda: time.sleep(0.2) or analyst.ask(judged).json()["total"] >= stored, 900)

    with Site() as site:
        stories = [as_story(number, text) for number, text in enumerate(bench.texts)]
        for story in stories:
            site.add(story.path, story.html())
        feed = site.feed(stories)
        yield "scan, without scoring", PYTHON, python("-c", HARVEST, feed, env={})
        with bench.installation() as installation:
            yield "scan", COMMAND, command_line(installation, "scan", feed)
            yield "scan again", COMMAND, command_line(installation, "scan", feed)
            yield "rescore", COMMAND, command_line(installation, "rescore", "--all")
            stored = installation.finder.count(installation.finder.parse(""))
        for interface, add in {
            API: lambda analyst: analyst.ask("/api/v1/sources", "POST", json={"url": feed}),
            PAGE: lambda analyst: analyst.submit("/sources/new", url=feed),
        }.items():
            with bench.installation() as installation, serving(installation) as server:
                yield "scan", interface, server.time(lambda who, add=add: (add(who), until_scored(who)))


def extract(bench: Bench) -> Timings:
    with bench.installation() as installation:
        yield "extract", COMMAND, command_line(installation, "extract", *bench.pages)
    yield "extract", PYTHON, python("-c", EXTRACT, *bench.pages, env={})


def archives(bench: Bench) -> Timings:
    warc, exported = bench.folder / "pages.warc.gz", bench.folder / "exported.warc.gz"
    with warc.open("wb") as file:
        for number, page in enumerate(bench.pages):
            url, html = f"https://outlet-{number}.example/news/1", gzip.decompress(page.read_bytes())
            file.write(warc_record(url, html, headers=[("Content-Type", "text/html")]))
    with bench.installation() as installation:
        for feature, arguments in {
            "import a WARC file": ["import", warc],
            "export its snapshots": ["snapshots", "export", "seen:2021", "--out", exported],
            "extract them again": ["snapshots", "extract"],
        }.items():
            yield feature, COMMAND, command_line(installation, *arguments)
    rows = (
        (f"https://outlet-{number % 20}.example/{number}", _tenth_reprinted(number))
        for number in range(bench.size.imported)
    )
    with bench.installation() as installation:
        table = bench.csv(("url", "text"), rows)
        yield "import a table, grouped and indexed", COMMAND, command_line(installation, "import", table)


def _tenth_reprinted(number: int) -> str:
    return reprinted(prose(number - 1, 600), "B") if number % 10 == 0 else prose(number, 600)
