from datetime import timedelta
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from newswinnow.errors import InvalidInput, NotFound
from newswinnow.installation import Installation
from newswinnow.moments import format_duration, parse_duration
from newswinnow.search.query import And
from newswinnow.sources import lists, manage
from newswinnow.sources.files import importing
from newswinnow.sources.files.exporting import Format, export
from newswinnow.sources.spec import FIELDS, validate
from tests.support.installation import add_article, add_source, local_settings, work_off

CLEAN = 'url,name,list,tags,interval\nhttps://gazette.example/,Gazette,Local,"a, b",15\nherald.example,,,,\n'


def imported(*arguments, **options):
    return report_of(*arguments, **options).items


def report_of(installation, content, list_name=None, **options):
    file = BytesIO(content if isinstance(content, bytes) else content.encode())
    return importing.import_sources(installation.database, file, "sources", list_name, **options)


def workbook(**sheets):
    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := BytesIO())
    return saved.getvalue()


def described(installation, fields=tuple(FIELDS)):
    return [tuple(getattr(source, name) for name in fields) for source in manage.every(installation.database)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Our outlets;;;;\n\nURL;Name;List;Tags;Interval\n;;;;\n"
        " Gazette.example ;Gazette;Local;a|b;15 min\nherald.example;;;;\n",
        "Name\tInterval\tWebsite\tTags\tList\nGazette\t0,25h\tgazette.example\ta; b\tLocal\n"
        "\t\therald.example\n\t\twww.herald.example\n",
        CLEAN.replace(",", "\t").replace("\t b", ", b").encode("utf-16"),
        "Outlet,RSS,Twitter,Online at,Crawl list,Tags:,Time between crawls\n"
        "Gazette,none,x.example/g,gazette.example,Local,a|b,15\n,,x.example/h,herald.example,,,\n",
    ],
    ids=["clean", "windows", "titled", "reordered", "unicode text", "other headings"],
)
def test_files_as_people_save_them_import_alike(one_machine, content):
    assert "rejected" not in {row.result for row in imported(one_machine, content)}
    assert described(one_machine, ("url", "name", "list_name", "tags", "interval")) == [
        ("https://gazette.example/", "Gazette", "Local", ["a", "b"], timedelta(minutes=15)),
        ("https://herald.example/", "herald.example", None, [], None),
    ]


def test_a_bad_row_loses_no_good_one(installation):
    rows = [
        "url,interval",
        "a.example,",
        "not an address,",
        "b.example,often",
        "c.example,5,extra",
        "http://A.example,",
        "d.example,",
    ]
    reports = imported(installation, "\n".join(rows))
    assert [(row.line, row.result) for row in reports] == list(
        enumerate(["added", "rejected", "rejected", "rejected", "known", "added"], 2)
    )
    assert "'often' is not a duration" in reports[2].problem


@pytest.mark.parametrize(
    "content",
    [
        "https://a.example/feed,One News\nb.example,Two\n",
        "1. https://a.example/feed One News\n2. b.example (version 3.5)\n",
        "name,website,feed\nOne,a.example,https://a.example/feed\nTwo,b.example,\n",
        "website\nhttps://a.example/feed\n# c.example\nb.example\n",
        workbook(Outlets=[["One", "https://a.example/feed"], [], ["Two", "b.example"]]),
        '<opml><body><outline xmlUrl="https://a.example/feed"/><outline htmlUrl="b.example"/></body></opml>',
    ],
    ids=range(6),
)
def test_nothing_beside_an_address_is_taken_for_a_part_of_it(one_machine, content):
    assert [row.url for row in imported(one_machine, content)] == [
        "https://a.example/feed",
        "https://b.example/",
    ]


@pytest.mark.parametrize(
    ("opening", "encoding"), [("", "utf-8"), ('<?xml version="1.0" encoding="latin1"?>', "latin1")]
)
def test_opml_keeps_its_accents(one_machine, opening, encoding):
    imported(one_machine, f'{opening}<opml><outline text="Él" xmlUrl="a.example"/></opml>'.encode(encoding))
    assert described(one_machine, ["name"]) == [("Él",)]


def test_a_heading_among_addresses_is_no_header(one_machine):
    reports = imported(one_machine, "a.example\nRSS\nb.example/feed\n")
    assert [row.result for row in reports] == ["added", "rejected", "added"]


def test_the_report_accounts_for_every_sheet(one_machine):
    content = workbook(
        Local=[["url"], ["a.example"]], Notes=[["Ask"]], World=[["Website"], ["b.example"], ["?"]]
    )
    assert [(row.place, row.result) for row in imported(one_machine, content)] == [
        ('sheet "Local", line 2', "added"),
        ('sheet "World", line 2', "added"),
        ('sheet "World", line 3', "rejected"),
        ('sheet "Notes", line 1', "skipped"),
    ]


def test_pasted_lines(one_machine):
    text = (
        "# outlets\n\na.example\n b.example, c.example;d.example\nhttps://e.example/?x=1,2  # ours\nMy list\n"
    )
    reports = imported(one_machine, text, "Pasted")
    assert [row.result for row in reports] == ["added"] * 5 + ["rejected"]
    assert described(one_machine, ("url", "list_name"))[-1] == ("https://e.example/?x=1,2", "Pasted")


@pytest.mark.parametrize(
    ("file_format", "fields"),
    [
        (Format.CSV, tuple(FIELDS)),
        (Format.XLSX, tuple(FIELDS)),
        (Format.OPML, ("url", "name", "list_name")),
        (Format.TEXT, ("url",)),
    ],
)
def test_an_export_imports_as_it_was(one_machine, tmp_path, file_format, fields):
    add_source(
        one_machine,
        "https://a.example/feed?x=1&y=2",
        name='=1+1 <"É">',
        list_name="-A & B",
        tags="x, y z",
        interval="90s",
    )
    add_source(
        one_machine,
        "b.example",
        include="*/a/* */b/*",
        body_selector="div.a > p",
        render="never",
        backfill=0,
        paused=True,
        role="Fact checker",
    )
    content = export(manage.every(one_machine.database), file_format)
    with Installation(local_settings(tmp_path / "other")) as other:
        imported(other, content)
        assert described(other, fields) == described(one_machine, fields)
    assert file_format is not Format.CSV or b"'=1+1" in content


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("a.example\n" * 50_001, "50,000 rows"),
        (b"a" * 10_000_001, "10 MB"),
        ("\n", "no address"),
        ('<!DOCTYPE opml [<!ENTITY a "b">]><opml><body/></opml>', "entities"),
    ],
    ids=["rows", "bytes", "empty", "entities"],
)
def test_a_list_past_a_limit_is_refused_whole(one_machine, content, said):
    with pytest.raises(InvalidInput, match=said):
        imported(one_machine, content)
    assert described(one_machine) == []


def test_a_removed_source_keeps_its_articles_and_comes_back(installation):
    source = add_source(installation)
    add_article(installation, source)
    manage.remove(installation.database, [source])
    work_off(installation)
    with pytest.raises(NotFound):
        manage.named(installation.database, "gazette.example")
    assert installation.finder.count(And()) == 1
    assert (
        add_source(installation, "www.gazette.example")
        == manage.named(installation.database, "gazette.example").id
        == source
    )


def test_an_edit_changes_only_what_it_names(installation):
    source = add_source(installation, name="Gazette", tags="a", interval="1h")
    add_source(installation, "herald.example")
    edited = manage.edit(installation.database, source, interval="", list_name="Local")
    assert (edited.name, edited.tags, edited.interval, edited.list_name) == ("Gazette", ["a"], None, "Local")
    with pytest.raises(InvalidInput, match="another source"):
        manage.edit(installation.database, source, url="herald.example")


@pytest.mark.parametrize(
    "fault",
    [
        {"url": "ftp://a.example"},
        {"body_selector": "p["},
        {"backfill": -1},
        {"render": "often"},
        {"interval": "1s"},
        {"backfill": "1.000"},
    ],
)
def test_a_bad_value_is_refused_in_one_sentence(fault):
    with pytest.raises(InvalidInput) as raised:
        validate(**{"url": "a.example"} | fault)
    assert "\n" not in str(raised.value)


@given(st.integers(1, 999_999))
def test_durations_are_written_as_they_are_read(seconds):
    assert parse_duration(format_duration(timedelta(seconds=seconds))) == timedelta(seconds=seconds)


def test_the_report_names_the_columns_and_a_mended_file_updates(installation):
    table = "Blatt;Online;Ressort;\nKüstenblatt;hafen.example;Nord;\n"
    first = report_of(installation, table.encode("cp1252"))
    assert first.column_notes == ['Columns read: "Online" as url.', 'Columns ignored: "Blatt", "Ressort".']
    manage.edit(installation.database, manage.named(installation.database, "hafen.example").id, tags="kept")

    mended = "name,url,list,role,tags\nKüstenblatt,hafen.example,Nord,Fact checker,\n"
    before = described(installation)
    [row] = imported(installation, mended)
    assert (row.result, row.differences.split("; ")[0]) == ("known", "name: hafen.example → Küstenblatt")
    previewed = imported(installation, mended + ",new.example,New,,\n", update=True, preview=True)
    assert [row.result for row in previewed] == ["updated", "added"]
    assert (described(installation), lists.every(installation.database)) == (before, [])

    assert [imported(installation, mended, update=True)[0].result for _ in range(2)] == ["updated", "known"]
    assert described(installation, ("name", "list_name", "role", "tags")) == [
        ("Küstenblatt", "Nord", "fact-checker", ["kept"])
    ]


@pytest.mark.parametrize("header", ["url,list\n", ""])
def test_junk_is_rejected_by_name(one_machine, header):
    junk = ["n.a.", "T.B.D.", "1.5", "#N/A"] + ["c.example d.example"] * bool(header)
    rows = [
        "a.example,Österreich",
        *(f"{cell}," for cell in junk),
        "b.example,österreich",
        "www.a.example,Other",
    ]
    reports = imported(one_machine, header + "\n".join(rows))
    rejected = [row for row in reports if row.result == "rejected"]
    assert [row.url for row in rejected] == junk
    assert all(row.url in row.problem for row in rejected)
    assert [(each.name, each.sources) for each in lists.every(one_machine.database)] == (
        [("Österreich", 2)] if header else []
    )


def test_a_name_that_links_to_its_outlet_gives_both(one_machine):
    book = Workbook()
    book.active.append(["Outlet"])
    book.active.append(["Gazette"])
    book.active["A2"].hyperlink = "https://gazette.example/"
    book.save(saved := BytesIO())
    imported(one_machine, saved.getvalue())
    assert described(one_machine, ("url", "name")) == [("https://gazette.example/", "Gazette")]
