import csv
import hashlib
import io
import json

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from admin_frontend import create_app
from newswinnow import cli, spreadsheet
from newswinnow.errors import InvalidInput
from newswinnow.search import export
from newswinnow.search.export import COLUMNS, ArticleExport, ExportFormat
from tests.admin_frontend.visitors import Program
from tests.support.accounts import _cheap_hashes  # noqa: F401
from tests.support.installation import add_article, add_source, environment, work_off
from tests.support.spread import add_claim, add_match
from userfiles import read_table

FIELDS = {"title": "=SUM(A1)", "body": ' +1, "two"\n\nthree', "authors": ("@handle", "Test Author")}
LONG = "Café 😀 " * 5000  # under Excel's limit in characters of Python, and over it in Excel's own


def exported(installation, file_format, **options):
    return b"".join(ArticleExport(installation.finder, "", ExportFormat(file_format), **options).chunks())


def csv_rows(content, encoding="utf-8"):
    return list(csv.DictReader(io.StringIO(content.decode(encoding), newline="")))


def test_no_cell_becomes_a_formula_and_json_keeps_the_text(one_machine):
    add_article(one_machine, score=0.75, **FIELDS)
    work_off(one_machine)
    (row,) = csv_rows(exported(one_machine, "csv"))
    assert (row["title"], row["body"], row["authors"]) == (
        "'=SUM(A1)",
        "'" + FIELDS["body"],
        "'@handle; Test Author",
    )
    assert (row["score"], row["flagged"], row["model"]) == ("0.75", "true", "test-model")
    record = json.loads(exported(one_machine, "jsonl"))
    assert record.items() >= (FIELDS | {"authors": list(FIELDS["authors"])}).items()
    assert tuple(record) == COLUMNS


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(one_machine, monkeypatch):
    add_article(one_machine, score=0.75, **FIELDS | {"body": "#N/A", "authors": ("Bell\a",)})
    work_off(one_machine)
    header, row = load_workbook(io.BytesIO(exported(one_machine, "xlsx"))).active
    cells = {name.value: (cell.value, cell.data_type) for name, cell in zip(header, row, strict=True)}
    assert [cells[name] for name in ("title", "body", "authors", "score", "flagged")] == [
        ("=SUM(A1)", "s"),
        ("#N/A", "s"),
        ("Bell", "s"),
        (0.75, "n"),
        (True, "b"),
    ]
    monkeypatch.setattr(export, "MAX_WORKBOOK_ROWS", 0)
    with pytest.raises(InvalidInput, match="export CSV"):
        exported(one_machine, "xlsx")


def test_text_that_looks_like_an_escape_of_a_workbook_reads_back_as_it_was(tmp_path):
    address, file = "https://post.example/photo_x1080_x0041_.jpg", tmp_path / "images.xlsx"
    file.write_bytes(b"".join(spreadsheet.workbook_chunks("Sheet", ["image"], [[address]])))
    assert [row.values["image"] for row in read_table(file, [("image",)])] == [address]


def test_only_what_is_meant_for_excel_is_cut_to_its_limit(one_machine):
    add_article(one_machine, body=LONG[:32_000])
    work_off(one_machine)
    for_excel = exported(one_machine, "csv", for_excel=True)
    assert for_excel.startswith(b"\xef\xbb\xbfid,")
    in_workbook = dict(
        zip(*load_workbook(io.BytesIO(exported(one_machine, "xlsx"))).active.values, strict=True)
    )
    for row in (csv_rows(for_excel, "utf-8-sig")[0], in_workbook):
        assert len(row["body"].encode("utf-16-le")) // 2 <= 32_767
        assert LONG.startswith(row["body"].removesuffix(" […cut to fit Excel]"))
        assert row["body"].endswith("fit Excel]")
    assert csv_rows(exported(one_machine, "csv"))[0]["body"] == LONG[:32_000]


def test_a_row_has_its_list_and_tags_and_the_review_that_stands(installation):
    source = add_source(installation, list_name="Health watch", tags="local, daily")
    reviewed, _ = (
        add_article(installation, source, score=0.9),
        add_article(installation, "https://b.example/"),
    )
    work_off(installation)
    api = Program(create_app(installation, ""), "analyst")
    for label, note in [("credible", "At first sight."), ("misleading", "No such study.")]:
        api("POST", f"/articles/{reviewed}/reviews", 201, json={"label": label, "note": note})
    assert [
        (row["list"], row["tags"], row["review"], row["reviewer"], row["note"], bool(row["reviewed"]))
        for row in csv_rows(exported(installation, "csv"))
    ] == [
        ("", "", "", "", "", False),
        ("Health watch", "local; daily", "misleading", "Test Analyst", "No such study.", True),
    ]


def test_a_row_has_its_matches(installation):
    matched, _ = add_article(installation), add_article(installation)
    add_match(installation, matched, add_claim(installation, "The tide is late."), "disputes")
    work_off(installation)
    none, cell = (row["matches"] for row in csv_rows(exported(installation, "csv")))
    [match] = json.loads(cell)
    assert (none, match["claim"], match["rating"], match["stance"]) == (
        "",
        "The tide is late.",
        "False",
        "disputes",
    )


def test_the_command_writes_a_manifest_that_describes_its_output(one_machine, tmp_path):
    for score in (0.9, 0.2, None):
        add_article(one_machine, body="tide", score=score)
    add_article(one_machine, body="other", score=0.9)
    work_off(one_machine)
    arguments = ["search", "tide", "--format", "csv", "--manifest", str(tmp_path / "manifest.json")]
    output = CliRunner().invoke(cli.app, arguments, env=environment(one_machine)).stdout_bytes
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["query"], manifest["rows"], manifest["models"]) == ("tide", 3, {"test-model": 2})
    assert (manifest["sha256"], len(csv_rows(output))) == (hashlib.sha256(output).hexdigest(), 3)
