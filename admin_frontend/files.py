"""Files that go out and come in, through the pages and the API alike."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Literal

from flask import Response
from werkzeug.datastructures import FileStorage

from admin_frontend.current import database, installation
from admin_frontend.inputs import Search, SourceFilter
from newswinnow.articles import evidence
from newswinnow.reviews import corpus
from newswinnow.search.export import as_csv, as_jsonl
from newswinnow.sources import overview
from newswinnow.sources.files import exporting
from newswinnow.sources.files.importing import RowReport, import_sources

_LINES_AT_ONCE = 100  # each write to the server has a cost of its own
MEDIA_TYPES = {
    "csv": "text/csv",
    "jsonl": "application/x-ndjson",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "opml": "text/x-opml",
    "text": "text/plain",
    "warc.gz": "application/gzip",
}


class ArticleExport(Search):
    format: Literal["csv", "jsonl"] = "csv"


class SourceExport(SourceFilter):
    format: exporting.Format = exporting.Format.CSV


def articles(wanted: ArticleExport) -> Response:
    finder = installation().finder
    hits = finder.every(finder.parse(wanted.q), wanted.sort)
    first = list(islice(hits, 1))  # so that an index out of reach is an error, and not an empty file
    lines = (as_csv if wanted.format == "csv" else as_jsonl)(chain(first, hits))
    return _download("articles", wanted.format, iter(lambda: "".join(islice(lines, _LINES_AT_ONCE)), ""))


def sources(wanted: SourceExport) -> Response:
    found = overview.matching(database, **wanted.model_dump(exclude={"format"}))
    return _download("sources", wanted.format, exporting.export(found, wanted.format))


def reviews() -> Response:
    return _download("reviews", "jsonl", corpus.as_jsonl(installation().database))


def snapshots(article_id: int) -> Response:
    return _download(f"article-{article_id}", "warc.gz", evidence.warc_of(database, article_id))


def import_upload(upload: FileStorage, list_name: str | None) -> list[RowReport]:
    return import_sources(database, upload.stream, (upload.filename or "The file")[-100:], list_name)


def _download(name: str, file_format: str, content: bytes | Iterable[str]) -> Response:
    suffix = "txt" if file_format == "text" else file_format
    disposition = {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    return Response(content, mimetype=MEDIA_TYPES[file_format], headers=disposition)
