"""Files that go out and come in, through the pages and the API alike."""

from collections.abc import Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Response
from pydantic import Field
from werkzeug.datastructures import FileStorage

from admin_frontend.current import database, installation
from admin_frontend.fairness import streamed
from admin_frontend.inputs import Search, SourceFilter, Switch
from newswinnow.articles import evidence
from newswinnow.inputs import one_line
from newswinnow.reviews import corpus
from newswinnow.search.export import ArticleExport, ExportFormat
from newswinnow.sources import overview
from newswinnow.sources.files import exporting

MEDIA_TYPES = {
    "csv": "text/csv",
    "jsonld": "application/ld+json",
    "jsonl": "application/x-ndjson",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "opml": "text/x-opml",
    "text": "text/plain",
    "warc.gz": "application/gzip",
    "svg": "image/svg+xml",
    "zip": "application/zip",
}


class ExportRequest(Search):
    format: ExportFormat = ExportFormat.CSV
    manifest: Switch = Field("false", description="Send a zip file of the export and its manifest.")


class SourceExport(SourceFilter):
    format: exporting.Format = exporting.Format.CSV


def articles(wanted: ExportRequest, *, for_excel: bool = False) -> Response:
    export = ArticleExport(installation().finder, wanted.q, wanted.format, wanted.sort, for_excel=for_excel)
    if wanted.manifest == "true":
        return download("articles", "zip", streamed(_with_manifest(export, f"articles.{wanted.format}")))
    return download("articles", wanted.format, streamed(export.chunks()))


def sources(wanted: SourceExport, *, for_excel: bool = False) -> Response:
    found = overview.matching(database, **wanted.model_dump(exclude={"format"}))
    return download("sources", wanted.format, exporting.export(found, wanted.format, for_excel=for_excel))


def reviews() -> Response:
    return download("reviews", "jsonl", streamed(map(str.encode, corpus.as_jsonl(installation().database))))


def snapshots(article_id: int) -> Response:
    return download(f"article-{article_id}", "warc.gz", evidence.warc_of(database, article_id))


def upload_name(upload: FileStorage) -> str:
    """Return what a message calls an uploaded file."""
    return one_line(upload.filename or "")[-100:] or "The file"


def download(name: str, file_format: str, content: bytes | Iterable[bytes]) -> Response:
    suffix = "txt" if file_format == "text" else file_format
    disposition = {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    return Response(content, mimetype=MEDIA_TYPES[file_format], headers=disposition)


class _Outbox:
    """Takes what `ZipFile` writes. Since it cannot seek, the archive is written in one pass."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._written.append(data)
        return len(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def take(self) -> bytes:
        taken, self._written = self._written, []
        return b"".join(taken)


def _with_manifest(export: ArticleExport, name: str) -> Iterator[bytes]:
    outbox = _Outbox()
    with ZipFile(outbox, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(name, "w", force_zip64=True) as file:
            for chunk in export.chunks():
                file.write(chunk)
                yield outbox.take()
        archive.writestr("manifest.json", export.manifest())
    yield outbox.take()
