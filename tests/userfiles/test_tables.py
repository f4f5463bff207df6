import csv
import gzip
import io
import json
import zipfile
from contextlib import suppress
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from tests.support.damage import damaged
from userfiles import MissingColumn, delimited, read_rows, read_table
from userfiles import text as decoding
from userfiles.errors import UserFileError

REQUIRED = [("text", "body"), ("label",)]
EXPECTED = [("One, two; three", "credible"), ("Él dijo", "misleading")]
CLEAN = 'text,label\n"One, two; three",credible\nÉl dijo,misleading\n'


@pytest.fixture
def read(tmp_path):
    def read(content, required=REQUIRED, **options):
        path = tmp_path / "table"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_table(path, required, **options))

    return read


def pairs(rows):
    return [(row.first(REQUIRED[0]), row.values["label"]) for row in rows]


def streamed(content, **options):
    file = io.BufferedReader(io.BytesIO(content))
    return list(read_rows("table", file, REQUIRED, passed_over=print, **options))


def workbook(*sheets, hide_last=False):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    sheet.sheet_state = "hidden" if hide_last else "visible"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Our labels, March\n\n" + CLEAN + ",\n\n",
        'sep=;\n Body ;LABEL\n"One, two; three";credible\nÉl dijo;misleading',
        "label\ttext\t\ncredible\tOne, two; three\t\nmisleading\tÉl dijo\t\n",
        "text|label\nOne, two; three|credible\nÉl dijo|misleading\n",
        'label, text\ncredible, "One, two; three"\nmisleading, Él dijo\n',
        "\n".join(json.dumps({"Text": text, "label": label}) + "\n" for text, label in EXPECTED),
        gzip.compress(CLEAN.encode()),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        workbook([["Notes"]], [["Our labels"], [], ["Text", "Label"], EXPECTED[0], [], EXPECTED[1]]),
    ],
    ids=range(13),
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert pairs(read(content)) == EXPECTED


@given(
    st.lists(st.tuples(st.text(st.characters(codec="utf-8")), st.sampled_from(["a", "b"])), max_size=5),
    st.sampled_from(delimited.SEPARATORS),
)
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("table") / "table.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("text", "label"), *rows])
    read_back = [(text.lstrip(" "), label) for text, label in pairs(read_table(path, REQUIRED))]
    assert read_back == [(text.lstrip(" "), label) for text, label in rows]


def test_a_row_knows_the_line_on_which_it_starts(read):
    rows = read('Title\ntext,label\n"two\nlines",a\n\n,b\n' + "long " * 100_000 + ",c\n")
    assert [(row.line, len(row.values["text"])) for row in rows] == [(3, 9), (6, 0), (7, 500_000)]


def test_quotation_marks_in_unquoted_tab_separated_text_are_text(read):
    rows = read('text\tlabel\n"Never closed\ta\n"Yes," she said\tb\n"Open again\tc\nlast\td\n')
    assert [row.values["text"] for row in rows] == ['"Never closed', '"Yes," she said', '"Open again', "last"]
    assert [row.line for row in rows] == [2, 3, 4, 5]


def test_a_single_column_keeps_its_commas(read):
    rows = read('text\nOne, two\n"Three, four"\n', [["text"]])
    assert [row.values["text"] for row in rows] == ["One, two", "Three, four"]


def test_json_values_become_text_and_nested_keys_dotted_names(read):
    rows = read('{"label": true, "a": {"B": 1}, "c": null}\n{"label": 0, "text": "half \\ud83d"}\n')
    assert rows[0].values == {"label": "true", "a.b": "1", "c": "", "text": ""}
    assert rows[1].values == {"label": "0", "text": "half ?"}


def test_a_file_without_a_header_is_given_one(read):
    assert pairs(read('"a"\t1\nb\t-1\n', header=["text", "label"])) == [('"a"', "1"), ("b", "-1")]


@pytest.mark.parametrize(
    "content", ["", "title,label\na,b\n", '{"title": "a"}', workbook([["title"]])], ids=range(4)
)
def test_a_missing_column_is_named(read, content):
    with pytest.raises(MissingColumn, match="a column named text or body"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\na,b\nOne, two,credible\n", "line 3: 3 cells under a header of 2"),
        ('text,label\na,b\n"open,b\nc,d\n', "line 3: a quoted cell is not closed"),
        (f"text,label\n{'é' * 150_000},a\n".encode() + b"\xe9,b\n", "line 3: not text in the encoding"),
        ('{"text": "a", "label": "b"}\n{"text": \n', "line 2: not one whole JSON object"),
        ('{"text": "a", "label": "b"}\n[1]\n', "line 2: not a JSON object"),
        ('{"a":' * 5000, "line 1: not one whole JSON object"),
        ('[\n {"text": "a"}]', "one JSON array"),
        ("text,Text,label\na,b,c\n", 'two columns named "text"'),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        (workbook([["text", "label"]])[:200], "damaged or cut short"),
    ],
    ids=range(10),
)
def test_bad_input_names_the_file_the_line_and_the_cause(read, content, message):
    with pytest.raises(UserFileError, match=f"table.*{message}"):
        read(content)


def test_an_endless_line_is_refused(read, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_ROW_CHARACTERS", 100)
    with pytest.raises(UserFileError, match="line 2: longer than 100"):
        read("text,label\n" + "a" * 200)


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(UserFileError, match=r"gone\.csv cannot be read"):
        list(read_table(tmp_path / "gone.csv", REQUIRED))


def test_a_day_in_a_workbook_gets_no_time(read):
    rows = read(workbook([["text", "label"], [date(2024, 3, 9), datetime.fromisoformat("2024-03-09T10:30")]]))
    assert pairs(rows) == [("2024-03-09", "2024-03-09 10:30:00")]


def test_a_workbook_that_unpacks_too_far_is_refused():
    with pytest.raises(UserFileError, match="unpacks to more than 1 MB"):
        streamed(
            workbook([["text", "label"]] + [["a" * 30_000 + str(n)] for n in range(40)]),
            max_workbook_bytes=10**6,
        )


def test_every_sheet_with_the_columns_is_read_and_the_others_are_named(read):
    sheets = [["text", "label"], EXPECTED[0]], [["Notes"]], [["label", "text"], [*EXPECTED[1][::-1], "aside"]]
    notes = []
    rows = read(
        workbook(*sheets, [["text", "label"], ["old", "credible"]], hide_last=True), note=notes.append
    )
    assert pairs(rows) == EXPECTED
    assert [row.place for row in rows] == ['sheet "Sheet1", line 2', 'sheet "Sheet3", line 2']
    assert [note.partition(" with")[0] for note in notes] == [
        'The sheet "Sheet2" is not read: it has no header',
        'The sheet "Sheet4" is not read: it is hidden.',
    ]


def test_an_empty_text_in_a_single_column_is_a_row_and_an_empty_line_is_not(read):
    assert [row.values["text"] for row in read('text\na\n""\n\nb\n', [["text"]])] == ["a", "", "b"]


def test_rows_that_each_leave_a_cell_open_are_not_read_over_and_over(monkeypatch):
    taken, cells = [], delimited._cells
    monkeypatch.setattr(
        delimited,
        "_cells",
        lambda lines, *rest, **more: cells((taken.append(1) or each for each in lines), *rest, **more),
    )
    assert sum(bool(row.problem) for row in streamed(b"text,label\n" + b'a","\n' * 200)) == 200
    assert len(taken) < 500


@pytest.mark.parametrize(
    "content",
    [
        b'text,label\na,1\nx,y,z\n"open,x\nx,y,,z\nb,2\n',
        b'{"text": "a", "label": 1}\n{"text":\n[]\n7\n{"text": "b", "label": 2}\n',
    ],
)
def test_a_stream_loses_no_good_row_to_a_bad_one(content):
    rows = streamed(content)
    assert [bool(row.problem) for row in rows] == [False, True, True, True, False]
    assert pairs([rows[0], rows[-1]]) == [("a", "1"), ("b", "2")]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["El País", "Diario de España"], "cp1252"),
        (["Le Progrès", "La Dépêche"], "cp1252"),
        (["Gazeta Łódzka", "Dziennik Śląski"], "cp1250"),
        (["Новая газета", "Известия"], "cp1251"),
        (["朝日新聞", "読売新聞"], "cp932"),
        (['<meta charset="windows-1252"> Él', "a+b- ~{"], "utf-8"),
    ],
)
def test_excels_plain_csv_is_read_in_each_edition_of_windows(read, names, encoding):
    content = "text;label\r\n" + "".join(f"{name};a\r\n" for name in names)
    assert pairs(read(content.encode(encoding))) == [(name, "a") for name in names]


def test_a_stray_byte_in_utf8_is_named_and_garbles_nothing(read):
    with pytest.raises(UserFileError, match="line 4: not text in the encoding"):
        read("text,label\nÉcho,a\nLa Dépêche,a\n".encode() + "Progrès,a\n".encode("cp1252"))


def test_merged_cells_fill_their_rows_and_links_are_kept(read):
    book = Workbook()
    for row in (["text", "label"], ["a", "merged"], ["b"], ['=HYPERLINK("https://c.test/","c")', "own"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active["A2"].hyperlink = "https://a.test/"
    book.save(saved := io.BytesIO())
    assert [(row.values["label"], row.links.get("text")) for row in read(saved.getvalue())] == [
        ("merged", "https://a.test/"),
        ("merged", None),
        ("own", "https://c.test/"),
    ]


@pytest.mark.parametrize(
    ("part", "end", "filler", "count", "message"),
    [
        ("sheet2", b"</row>", b"<c/>", 12_000_000, "unpacks to more than"),
        ("sheet2", b"</row>", b"<c/>", 70_000, "a row with more cells"),
        ("styles", b"</cellXfs>", b"<xf/>", 300_001, "more than 300,000 styles"),
    ],
)
def test_a_small_workbook_that_would_fill_the_memory_is_refused(part, end, filler, count, message):
    original = zipfile.ZipFile(io.BytesIO(workbook([["text", "label"]])))
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as copy:
        for name in original.namelist():
            content = original.read(name)
            copy.writestr(name, content.replace(end, filler * count + end) if part in name else content)
    with pytest.raises(UserFileError, match=message):
        streamed(saved.getvalue())


@given(damaged(b'text,label\n"a, b",1\nc,2\n', b'{"text": "a"}\n{"text": "b"}\n', "text\na".encode("utf-16")))
def test_a_damaged_table_gives_text_or_a_message(content):
    with suppress(UserFileError):
        for row in read_rows("table", io.BufferedReader(io.BytesIO(content)), [["text"]], passed_over=print):
            assert row.problem or row.values["text"].encode().decode() == row.values["text"]
