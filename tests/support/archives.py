"""WARC files as other programs write and read them."""

from io import BytesIO

from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

HTML = ("Content-Type", "text/html; charset=utf-8")


def warc_record(
    url, body, *, date="2021-03-04T05:06:07Z", status="200 OK", headers=(HTML,), gzip=True, **more
):
    written = BytesIO()
    writer = WARCWriter(written, gzip=gzip)
    http = StatusAndHeaders(status, list(headers), protocol="HTTP/1.1")
    payload = BytesIO(body.encode() if isinstance(body, str) else body)
    fields = {"WARC-Date": date, **more}
    writer.write_record(
        writer.create_warc_record(url, "response", payload, http_headers=http, warc_headers_dict=fields)
    )
    return written.getvalue()


def warc_responses(content):
    """Each record's WARC headers, HTTP headers and body. A wrong digest raises."""
    return [
        (record.rec_headers, record.http_headers, record.content_stream().read())
        for record in ArchiveIterator(BytesIO(content), check_digests="raise")
    ]
