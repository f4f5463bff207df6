import gzip
from datetime import UTC, datetime
from hashlib import sha256
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.results import ServedResponse
from newswinnow.articles.warc import as_record, is_warc, read_warc
from tests.support.archives import HTML, warc_record, warc_responses
from tests.support.damage import damaged

MOMENT = datetime(2024, 5, 6, 7, 8, 9, tzinfo=UTC)
BODIES = [Random(number).randbytes(2000).hex().encode() for number in range(4)]


def records(**options):
    return [warc_record(f"https://gazette.example/{n}", body, **options) for n, body in enumerate(BODIES)]


def read(tmp_path, content):
    (path := tmp_path / "any name").write_bytes(content)
    assert is_warc(path)
    entries = list(read_warc(path))
    return [each.response.body for each in entries if each.response], [
        each.problem for each in entries if each.problem
    ]


@given(st.binary(max_size=300), st.text(max_size=30))
def test_another_library_reads_back_what_is_written_and_no_header_can_add_one(body, value):
    headers = (
        ("Content-Encoding", "gzip"),
        ("Transfer-Encoding", "chunked"),
        ("X-Note", f"{value}\r\nX-More: 1"),
    )
    [(warc, http, payload)] = warc_responses(
        as_record(ServedResponse("https://a.example/", 200, "OK", headers, body, MOMENT))
    )
    assert (payload, http["X-More"], http["X-Crawler-Content-Encoding"]) == (body, None, "gzip")
    assert (warc["WARC-Date"], warc["WARC-Payload-Digest"]) == (
        "2024-05-06T07:08:09Z",
        f"sha256:{sha256(body).hexdigest()}",
    )


@pytest.mark.parametrize(
    "content",
    [b"".join(records()), b"".join(records(gzip=False)), gzip.compress(b"".join(records(gzip=False)))],
    ids=["gzipped by record", "plain", "gzipped whole"],
)
def test_every_packing_is_read(tmp_path, content):
    assert read(tmp_path, content) == (BODIES, [])


PACKED = gzip.compress(b"<p>Hello")
GZIP, CHUNKED = ("Content-Encoding", "gzip"), ("Transfer-Encoding", "chunked")


@pytest.mark.parametrize(
    ("headers", "payload"),
    [
        ([GZIP], PACKED),
        ([GZIP, CHUNKED], b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED)),
        ([GZIP, CHUNKED], PACKED),
        ([GZIP, CHUNKED], b"<p>Hello"),
        ([("Content-Encoding", "UTF-8")], b"<p>Hello"),
    ],
    ids=["gzip", "chunked", "unchunked already", "decoded already", "no such encoding"],
)
def test_a_body_is_decoded_as_far_as_it_is_encoded(tmp_path, headers, payload):
    content = warc_record("<https://gazette.example/>", payload, headers=[HTML, *headers])
    assert read(tmp_path, content) == ([b"<p>Hello"], [])


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("damaged", [1, 3])
@pytest.mark.parametrize(
    "damage",
    [
        lambda record: record[:1200],
        lambda record: b"junk" + record[9:],
        lambda record: record[:900] + bytes(50) + record[950:],
    ],
    ids=["cut short", "start lost", "overwritten"],
)
def test_a_damaged_record_is_reported_and_loses_no_other(tmp_path, packed, damaged, damage):
    parts = records(gzip=packed)
    parts[damaged] = damage(parts[damaged])
    bodies, problems = read(tmp_path, b"".join(parts))
    assert (bodies, len(problems)) == ([body for n, body in enumerate(BODIES) if n != damaged], 1)


@given(damaged(warc_record("https://gazette.example/", "<p>text</p>", gzip=False)))
def test_whatever_is_read_from_a_damaged_record_can_be_written_again(tmp_path_factory, record):
    (path := tmp_path_factory.getbasetemp() / "damaged.warc").write_bytes(records(gzip=False)[0] + record)
    first, *others = read_warc(path)
    assert first.response.body == BODIES[0]
    assert all(each.problem or as_record(each.response) for each in others)
