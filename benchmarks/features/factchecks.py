"""Getting fact-checks in and out, and matching texts with them."""

from itertools import islice
from pathlib import Path

from benchmarks.analyst import Analyst
from benchmarks.features.bench import API, COMMAND, PAGE, PYTHON, Bench, Timings, serving
from benchmarks.stopwatch import command_line, python, running
from newswinnow.installation import Installation
from newswinnow.reports.status import progress
from tests.support.commands import eventually
from userfiles import read_table

COLUMNS = ("claim", "rating", "url", "title", "checker", "date", "lang", "claimant")
MATCH = """
import sys, csv
from detector.claims import Claim, ClaimIndex, Matcher, NewsText
factchecks, texts = (csv.DictReader(open(name)) for name in sys.argv[1:])
matcher, index = Matcher.load(), ClaimIndex()
claims = [Claim(row["url"], row["claim"], row["title"]) for row in factchecks]
index.add(claims, matcher.encode_claims(claims))
matcher.match([NewsText(row["text"]) for row in texts], index)
"""


def factchecks(bench: Bench) -> Timings:
    file = _table(bench)
    with bench.installation() as installation:
        yield "import fact-checks", COMMAND, command_line(installation, "factchecks", "import", file)
        yield "export them", COMMAND, command_line(installation, "factchecks", "export")
    upload = {"file": (file.name, file.read_bytes())}
    for interface, (root, send) in {
        API: ("/api/v1", lambda analyst: analyst.ask("/api/v1/factchecks/import", "POST", files=upload)),
        PAGE: ("", lambda analyst: analyst.submit("/factchecks/intake", "/factchecks/import", upload)),
    }.items():
        with bench.installation() as installation, running("web", installation) as server:
            yield "import fact-checks", interface, server.time(send)
            for feature, path in (("export them", "/export"), ("find some by a word", "?text=vaccine")):
                yield feature, interface, server.read(f"{root}/factchecks{path}")


def match(bench: Bench) -> Timings:
    claims, texts = _table(bench), bench.csv(["text"], zip(bench.texts))
    yield "match, encoding the fact-checks first", PYTHON, python("-c", MATCH, claims, texts, env={})
    with bench.installation(matching=True) as installation:
        command_line(installation, "factchecks", "import", claims)
        for feature in ("match, encoding the fact-checks first", "match"):
            yield feature, COMMAND, command_line(installation, "match", texts)
        yield from _look_up(installation, bench.texts[0])


def _look_up(installation: Installation, tip: str) -> Timings:
    def ask(analyst: Analyst) -> None:
        analyst.ask("/api/v1/lookup", "POST", json={"tip": tip})

    def is_idle() -> bool:
        return not any(each.waiting or each.running for each in progress(installation.database).backlogs)

    yield "look up an article, with no worker", COMMAND, command_line(installation, "lookup", tip)
    with serving(installation) as server:
        eventually(is_idle, 900)
        yield "look up an article", API, server.time(ask)
        yield "look up an article", PAGE, server.time(lambda analyst: analyst.submit("/lookup", tip=tip))
        yield "look up an article", COMMAND, command_line(installation, "lookup", tip)


def _table(bench: Bench) -> Path:
    rows = islice(read_table(bench.given.factchecks, [["claim"]]), bench.size.imported)
    return bench.csv(COLUMNS, ([row.values.get(column) for column in COLUMNS] for row in rows))
