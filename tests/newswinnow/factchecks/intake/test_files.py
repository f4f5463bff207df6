"""Importing and exporting files of fact-checks."""

import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newswinnow.factchecks import desk, exporting
from newswinnow.factchecks.intake import importing
from newswinnow.factchecks.intake.reading import FactCheckFile
from newswinnow.installation import Installation
from newswinnow.spreadsheet import workbook_chunks
from tests.support.commands import invoke, json_lines
from tests.support.factchecks import (
    CHECKED_AT,
    CLAIM,
    SEEN_AT,
    as_script,
    claim_review,
    google_claim,
    import_content,
    stored_factchecks,
)
from tests.support.installation import local_settings
from tests.support.sites import page

ROW = {"claim": CLAIM, "rating": "False", "url": CHECKED_AT, "checker": "Checker", "date": "2024-05-31"}
TABLE = (
    f'Our list\n\nURL;Verdict;Claim;Checker;Date\n{CHECKED_AT};False;"{CLAIM}";Checker;31 May 2024\n;;;;\n'
)
FEED = {
    "@type": "DataFeed",
    "dataFeedElement": [{"@type": "DataFeedItem", "item": [claim_review()]}, {"item": None}],
}
MISINFOME = {
    "claim_text": [CLAIM],
    "review_url": CHECKED_AT,
    "fact_checker": {"name": "Checker"},
    "reviews": [{"original_label": "False", "date_published": "2024-05-31"}],
}


def rows_of(content):
    return list(FactCheckFile("file", io.BufferedReader(io.BytesIO(content)), 10**6, print))


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(claim_review(), indent=2).encode(),
        json.dumps({"@graph": [{"@type": "WebPage"}, claim_review()]}).encode(),
        gzip.compress(json.dumps(FEED).encode()),
        json.dumps(FEED).encode() + b"\n",
        json.dumps({"claims": [google_claim()], "nextPageToken": "a"}, indent=2).encode("utf-16"),
        json.dumps([MISINFOME]).encode(),
        json.dumps([ROW]).encode(),
        f"\n{json.dumps(ROW | {'id': 7, 'title': None})}\n\n".encode(),
        TABLE.encode("cp1252"),
        b"".join(workbook_chunks("Sheet", list(ROW), [ROW.values()])),
        page("A check", as_script(claim_review())).encode(),
    ],
    ids=range(11),
)
def test_each_format_gives_the_same_factcheck(content):
    [row] = rows_of(content)
    assert {name: getattr(row.factcheck, name) for name in ROW} == ROW


def test_a_bad_row_is_reported_and_loses_no_good_one(installation):
    faults = [{"claim": ""}, {"url": None}, {"url": "javascript:alert(1)"}, {"date": "03/04/2024"}]
    lines = [
        ROW,
        *(ROW | fault for fault in faults),
        [1],
        ROW | {"url": "checker.example/2", "claim": "Nul\0\ud83d"},
    ]
    tally = import_content(installation, "\n".join(map(json.dumps, lines)).replace("[1]", "{oops"))
    assert (tally.in_words, tally.failure) == ("2 added, 0 updated, 0 unchanged, 5 rejected", None)
    assert [problem.partition(":")[0] for problem in tally.problems] == [f"line {n}" for n in range(2, 7)]
    again = import_content(installation, [ROW | {"rating": "True"}, lines[-1]])
    assert again.in_words == "0 added, 1 updated, 1 unchanged, 0 rejected"


def test_a_file_that_is_cut_short_keeps_what_came_before(one_machine):
    tally = import_content(one_machine, json.dumps([claim_review(), claim_review("Another")])[:-30])
    assert (tally.added, "cut short" in tally.failure) == (1, True)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("claim,url\na,b", "a column named rating"),
        (page("A", "B"), "without ClaimReview"),
        ("[" * 9000, "too deep"),
    ],
)
def test_a_file_of_another_kind_is_named(one_machine, content, said):
    assert said in import_content(one_machine, content).failure


def test_an_upload_that_unpacks_too_far_is_stopped(one_machine, monkeypatch):
    monkeypatch.setattr(importing, "MAX_UPLOAD_BYTES", 10**6)
    swollen = gzip.compress(b"[" + json.dumps(ROW).encode() + b"," + b" " * 2 * 10**6)
    tally = importing.import_upload(one_machine.database, "file", io.BufferedReader(io.BytesIO(swollen)))
    assert "unpacks to more than 1 MB" in tally.failure


@pytest.mark.parametrize("file_format", exporting.FactCheckFormat)
def test_an_export_imports_as_it_was(one_machine, tmp_path, file_format):
    awkward = {"claim": '=1 "a" & b </script>', "lang": "pt-BR", "claimant": "-Him", "title": "Título"}
    import_content(one_machine, [ROW | awkward | {"appearances": [SEEN_AT, f"{SEEN_AT},2?a=b;c"]}])
    before = stored_factchecks(one_machine)
    content = "".join(exporting.export(before, file_format, "https://desk.example"))
    with Installation(local_settings(tmp_path / "other")) as other:
        import_content(other, content)
        assert [each.values() for each in stored_factchecks(other)] == [each.values() for each in before]


def test_an_unknown_language_is_named_once_and_loses_no_fact_check():
    lines = "".join(
        json.dumps(ROW | {"lang": lang}) + "\n" for lang in ("pt-BR", "Engl.", "Engl.", " ", None)
    )
    notes = []
    rows = FactCheckFile("file", io.BufferedReader(io.BytesIO(lines.encode())), 10**6, notes.append)
    assert [row.factcheck.lang for row in rows] == ["pt", None, None, None, None]
    [note] = notes
    assert "'Engl.', first in line 2" in note


def test_a_checkers_name_is_the_same_however_its_accents_are_stored():
    [row] = rows_of(json.dumps([ROW | {"checker": "Ve\u0301rite\u0301"}]).encode())
    assert row.factcheck.checker == "V\u00e9rit\u00e9"


def test_the_commands_import_list_and_export(one_machine, tmp_path):
    assert "no fact-checks yet" in invoke(one_machine, "factchecks", "list").output
    (tmp_path / "a.csv").write_text(
        f"claim,rating,url,notes\nOne,Falso,{CHECKED_AT},mine\n,False,{SEEN_AT},\n"
    )
    result = invoke(one_machine, "factchecks", "import", tmp_path / "gone.csv", tmp_path / "a.csv")
    assert result.exit_code == 1
    for said in ("gone.csv cannot be read", "line 3: It has no claim", 'ignored: "notes"', "a.csv: 1 added"):
        assert said in result.output
    [listed] = json_lines(invoke(one_machine, "factchecks", "list", "--format", "jsonl").stdout)
    assert (listed["rating"], listed["rating_class"]) == ("Falso", "false")

    own = desk.add(
        one_machine.database, {"claim": "Ours </script>", "rating": "Misleading", "checker": "Desk"}
    )
    desk.add(one_machine.database, {"claim": "Only watched"})
    exported = invoke(one_machine, "factchecks", "export", "--own").stdout
    [review] = json.loads(exported)
    assert (review["claimReviewed"], review["reviewRating"]["ratingValue"]) == (own.claim, 3)
    assert review["url"].endswith(f"/factchecks/{own.id}")
    assert "<" not in exported


KEYS = [
    "claimReviewed",
    "claimReview",
    "reviewRating",
    "itemReviewed",
    "author",
    "name",
    "appearance",
    "item",
]
KEYS += [
    "url",
    "claim",
    "text",
    "date",
    "datePublished",
    "lang",
    "appearances",
    "reviews",
    "claim_text",
    "@type",
]
SHAPES = st.recursive(
    st.none()
    | st.integers()
    | st.text(max_size=12)
    | st.sampled_from([CHECKED_AT, "http://[", "2024-13-45"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=6),
    max_leaves=12,
)


@given(st.lists(SHAPES, max_size=3))
def test_json_of_any_shape_gives_factchecks_or_problems(values):
    for row in rows_of(json.dumps(values).encode()):
        assert row.problem or (row.factcheck.claim and row.factcheck.url.startswith("http"))
