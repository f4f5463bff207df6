"""WARC files (ISO 28500), in which web archives and crawlers keep responses."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from mmap import ACCESS_READ, mmap
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from harvester.extraction import MAX_PAGE_BYTES
from harvester.results import FEED_ITEM, ServedResponse
from newswinnow.inputs import one_line

_LONGEST_BLOCK = 2 * MAX_PAGE_BYTES  # what is read of a record, which may hold a film
_SIGNATURE, _GZIP = b"WARC/", b"\x1f\x8b\x08"
_NEXT_RECORD = {False: re.compile(rb"WARC/1\.[01]\r\n"), True: re.compile(re.escape(_GZIP))}
# A snapshot's body is decoded, so the headers that describe its transport are renamed, as Common Crawl does.
_TRANSPORT_HEADERS = ("content-encoding", "transfer-encoding", "content-length")


@dataclass(frozen=True, slots=True)
class WarcEntry:
    """A response, or the problem of a damaged record. `offset` is where the record starts in the file."""

    offset: int
    response: ServedResponse | None = None
    truncated: bool = False  # the crawler kept only its start
    problem: str | None = None


def is_warc(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(4096)
    with suppress(zlib.error):
        head = zlib.decompressobj(wbits=31).decompress(head, len(_SIGNATURE))
    return head.startswith(_SIGNATURE)


def read_warc(path: Path) -> Iterator[WarcEntry]:
    """Stream the file's HTTP responses. After a damaged record, reading goes on at the next whole one."""
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as whole:
        next_record = _NEXT_RECORD[whole[: len(_GZIP)] == _GZIP]
        start, reported = 0, False
        while True:
            file.seek(start)
            last = start
            try:
                for record in ArchiveIterator(file, parse_http=False):
                    last, reported = record.stream_pos, False
                    if record.record_type == WarcRecordType.response and record.is_http:
                        yield (entry := _entry(record))
                        reported = bool(entry.problem)
                    else:
                        record.consume()
                return
            except OSError as error:
                if not reported:
                    yield WarcEntry(last, problem=f"The file is damaged at or after this record: {error}.")
                reported = True
            if not (found := next_record.search(whole, max(start, last) + 1)):
                return
            start = found.start()


def _entry(record: WarcRecord) -> WarcEntry:
    offset, url = record.stream_pos, (record.headers.get("WARC-Target-URI") or "").strip("<>")
    length = record.content_length
    has_digest = (record.headers.get("WARC-Block-Digest") or "").startswith(("sha1:", "sha256:"))
    if has_digest and length <= _LONGEST_BLOCK and not record.verify_block_digest():
        return WarcEntry(offset, problem=f"The record of {url} is damaged: it does not match its digest.")
    block = record.reader.read(_LONGEST_BLOCK)
    if len(block) + record.consume() < length:
        return WarcEntry(offset, problem=f"The record of {url} is cut short.")
    if record.record_date is None:
        return WarcEntry(offset, problem=f"The record of {url} has no date.")
    # Many archives hold a decoded body under the headers of an encoded one.
    for decoding in ("all", "content", "transfer", "none"):
        with suppress(OSError):
            http = WarcRecord()
            http.set_bytes_payload(block)
            http.is_http = True
            http.parse_http(auto_decode=decoding, quirks_mode=True)
            body, head = http.reader.read(MAX_PAGE_BYTES + 1), http.http_headers
            status, reason = head.status_code or 0, one_line(head.reason_phrase or "")
            response = ServedResponse(url, status, reason, head.to_tuples(), body, record.record_date)
            return WarcEntry(offset, response, truncated="WARC-Truncated" in record.headers)
    return WarcEntry(offset, problem=f"The record of {url} holds no HTTP response.")


def as_record(response: ServedResponse) -> bytes:
    """Return the response as one gzipped record. A file is such records, one after another."""
    record = WarcRecord()
    if response.status == FEED_ITEM:
        record.init_headers(WarcRecordType.resource)
        record.headers["Content-Type"] = "text/plain; charset=utf-8"
        record.headers["WARC-Truncated"] = "unspecified"
        record.set_bytes_payload(response.body)
    else:
        record.init_headers(WarcRecordType.response)
        record.is_http = True
        record.set_bytes_payload(_head(response) + response.body)
    record.record_date = response.served_at
    record.headers["WARC-Target-URI"] = _unbroken(response.url)
    record.headers["WARC-Payload-Digest"] = f"sha256:{sha256(response.body).hexdigest()}"
    written = BytesIO()
    record.write(written)
    return gzip.compress(written.getvalue(), compresslevel=6, mtime=0)


def _head(response: ServedResponse) -> bytes:
    headers = [
        (f"X-Crawler-{name}" if name.lower() in _TRANSPORT_HEADERS else name, value)
        for name, value in response.headers
    ]
    lines = [
        f"HTTP/1.1 {response.status} {response.reason}",
        *(f"{name}: {value}" for name, value in [*headers, ("Content-Length", len(response.body))]),
    ]
    return "".join(f"{_unbroken(line)}\r\n" for line in [*lines, ""]).encode("latin-1", "replace")


def _unbroken(text: str) -> str:
    return re.sub(r"[\r\n\0]+", " ", text)
