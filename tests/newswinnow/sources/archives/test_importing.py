"""`newswinnow import`, and `extract` on a WARC file."""

import csv
import json
from datetime import UTC, datetime

import pytest
from openpyxl import Workbook
from sqlalchemy import select

from newswinnow.articles import evidence
from newswinnow.articles.ingest import Intake
from newswinnow.jobs.job import Priority
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import queue_due_sources
from newswinnow.search.query import And
from newswinnow.sources import manage
from newswinnow.sources.archives import importing
from newswinnow.storage.tables import jobs
from tests.support.archives import warc_record
from tests.support.commands import invoke, json_lines
from tests.support.installation import add_article, add_source, load_article
from tests.support.sites import page, story

SITE = "https://gazette.example"
STORIES = [story(number, published=datetime(2021, 3, 1, tzinfo=UTC)) for number in range(3)]
ROWS = [
    [SITE + each.path, each.title, each.body, "2021-03-01", "Desk; Wire", "The Gazette"] for each in STORIES
]
HEADER = ["url", "title", "text", "published", "authors", "source"]


def stored(installation):
    return sorted(installation.finder.every(And()), key=lambda article: article.id)


@pytest.fixture
def warc(tmp_path):
    records = [
        *(warc_record(SITE + each.path, each.html()) for each in STORIES),
        warc_record(f"{SITE}/logo.png", b"PNG", headers=[("Content-Type", "image/png")]),
        warc_record(f"{SITE}/gone", STORIES[0].html(), status="404 Not Found"),
    ]
    (path := tmp_path / "news.warc.gz").write_bytes(b"".join(records))
    return path


def test_a_warc_keeps_its_dates_and_pages_and_polls_no_source(installation, warc):
    assert "3 added, 2 not articles" in invoke(installation, "import", warc).stdout
    captured = datetime(2021, 3, 4, 5, 6, 7, tzinfo=UTC)
    found = stored(installation)
    assert [(each.body, each.published[:10], each.seen, each.imported) for each in found] == [
        (each.body, "2021-03-01", captured, True) for each in STORIES
    ]
    assert [each.served_at for each in evidence.snapshots_of(installation.database, found[0].id)] == [
        captured
    ]
    queue_due_sources(installation)
    with installation.database.read() as connection:
        waiting = connection.execute(select(jobs.c.kind, jobs.c.priority).where(jobs.c.due_at.is_not(None)))
        assert set(waiting) == {(kind, Priority.BACKGROUND) for kind in (JobKind.SCORE, JobKind.MATCH)}
    assert manage.every(installation.database) == []
    assert add_source(installation, SITE) == found[0].source_id


def test_a_second_run_adds_nothing(one_machine, warc):
    invoke(one_machine, "import", warc)
    assert "0 added, 5 read by an earlier run" in invoke(one_machine, "import", warc).stdout
    assert "0 added, 3 stored already" in invoke(one_machine, "import", "--again", warc).stdout
    assert [each.version for each in stored(one_machine)] == [1, 1, 1]


def test_an_interrupted_import_goes_on_where_it_stopped(one_machine, warc, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH", 2)
    first, second = importing.ImportTally(), importing.ImportTally()
    assert next(importing.import_archive(one_machine.database, warc, first, print)) == 2
    list(importing.import_archive(one_machine.database, warc, second, print))
    assert (first.intakes, second.earlier, second.intakes) == ({Intake.NEW: 2}, 2, {Intake.NEW: 1})


def test_a_later_capture_is_a_version_and_an_earlier_one_replaces_nothing(one_machine, tmp_path):
    made = STORIES[0]
    captures = [("2021-03-04", "First"), ("2021-03-06", "Last"), ("2021-03-05", "Between")]
    (path := tmp_path / "captures.warc.gz").write_bytes(
        b"".join(
            warc_record(
                SITE + made.path,
                made.html().replace(made.title, f"{word} {made.title}"),
                date=f"{day}T00:00:00Z",
            )
            for day, word in captures
        )
    )
    invoke(one_machine, "import", path)
    assert [(each.version, each.title.split()[0]) for each in stored(one_machine)] == [(2, "Last")]


def test_the_pages_of_one_article_are_joined(one_machine, tmp_path):
    first, second = (each.body.split("\n\n") for each in STORIES[:2])
    pager = '<nav><a rel="next" href="/news/the-long-read?page=2">Next page</a></nav>'
    parts = [("", first, pager), ("?page=2", second, "")]
    (path := tmp_path / "pages.warc.gz").write_bytes(
        b"".join(
            warc_record(
                f"{SITE}/news/the-long-read{query}",
                page(
                    "The long read", f"<article><h1>The long read</h1><p>{'<p>'.join(text)}</article>{more}"
                ),
            )
            for query, text, more in parts
        )
    )
    invoke(one_machine, "import", path)
    assert [(each.kind, each.body.split("\n\n")) for each in stored(one_machine)] == [
        ("article", first + second)
    ]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *rows])


def write_jsonl(path, rows):
    records = (dict(zip(HEADER, row, strict=True)) | {"authors": ["Desk", "Wire"]} for row in rows)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def write_xlsx(path, rows):
    book = Workbook()
    for row in [HEADER, *rows]:
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize("write", [write_csv, write_jsonl, write_xlsx])
def test_a_bad_row_is_reported_and_loses_no_good_one(one_machine, tmp_path, write):
    bad = [
        ["n/a", *ROWS[0][1:]],
        [f"{SITE}/a", "T", "", "", "", ""],
        [f"{SITE}/b", "T", "Text", "03/04/2021", "", ""],
    ]
    write(path := tmp_path / "table", [ROWS[0], *bad, *ROWS[1:]])
    result = invoke(one_machine, "import", path)
    assert (result.exit_code, "3 added, 3 not read" in result.stdout) == (1, True)
    for cause in ("not a web address", "has no text", "could be either of two"):
        assert cause in result.stderr
    found = [
        [each.url, each.title, each.body, each.published, "; ".join(each.authors), each.source]
        for each in stored(one_machine)
    ]
    assert found == ROWS


def test_outlets_that_a_table_names_under_one_host_stay_apart(one_machine, tmp_path):
    names = ["The Gazette", "The Herald", "the herald"]
    write_csv(
        path := tmp_path / "table.csv", [[*row[:-1], name] for row, name in zip(ROWS, names, strict=True)]
    )
    invoke(one_machine, "import", path)
    assert [each.source for each in stored(one_machine)] == ["The Gazette", "The Herald", "The Herald"]
    assert one_machine.finder.count(one_machine.finder.parse('source:"The Herald"')) == 2


def test_a_table_never_replaces_a_crawled_text(one_machine, tmp_path):
    made = STORIES[0]
    article_id = add_article(one_machine, url=SITE + made.path, title=made.title, body=made.body)
    write_csv(path := tmp_path / "table.csv", [[*ROWS[0][:2], f"{made.body} Share this.", *ROWS[0][3:]]])
    assert "0 added, 1 stored already" in invoke(one_machine, "import", path).stdout
    assert load_article(one_machine, article_id).body == made.body


def test_a_file_that_cannot_be_read_holds_up_no_other(one_machine, tmp_path, warc):
    (junk := tmp_path / "notes.txt").write_text("Nothing here")
    result = invoke(one_machine, "import", junk, tmp_path / "missing", warc)
    assert (result.exit_code, "a column named url" in result.stderr, len(stored(one_machine))) == (1, True, 3)


def test_extract_gives_a_line_for_each_page_of_a_warc(one_machine, warc):
    lines = json_lines(invoke(one_machine, "extract", warc).stdout)
    assert [(line["url"], line["body"]) for line in lines] == [
        (SITE + each.path, each.body) for each in STORIES
    ]
