"""What the pages and the API of fact-checks both take and give."""

from io import BufferedReader
from typing import Any

from flask import Response, request
from pydantic import Field
from werkzeug.datastructures import FileStorage

from admin_frontend import files
from admin_frontend.current import database, installation
from admin_frontend.fairness import streamed
from admin_frontend.inputs import Input, Switch, Text
from newswinnow.factchecks import browsing, exporting
from newswinnow.factchecks.exporting import FactCheckFormat
from newswinnow.factchecks.factcheck import Provenance
from newswinnow.factchecks.intake import importing
from newswinnow.factchecks.ratings import RatingClass
from newswinnow.inputs import MAX_NAME


class FactCheckQuery(Input):
    text: Text = Field("", max_length=200, description="Words of the claim, the title or the address.")
    rating_class: RatingClass | None = None
    provenance: Provenance | None = Field(
        None, description="`desk` finds the desk's own, and the claims it watches."
    )
    checker: Text | None = Field(None, max_length=MAX_NAME)
    lang: Text | None = Field(None, max_length=3)
    watched: Switch = Field("false", description="Only the claims that are watched and have no rating yet.")
    withdrawn: Switch = Field("false", description="The withdrawn ones, in place of those in use.")

    def filter(self) -> browsing.FactCheckFilter:
        switches: dict[str, Any] = {"watched": self.watched == "true", "withdrawn": self.withdrawn == "true"}
        return browsing.FactCheckFilter(
            **self.model_dump(include=set(FactCheckQuery.model_fields)) | switches
        )


class FactCheckExport(FactCheckQuery):
    format: FactCheckFormat = FactCheckFormat.CLAIMREVIEW


def desk_url() -> str:
    return installation().settings.public_url or request.url_root


def export(wanted: FactCheckExport, *, for_excel: bool = False) -> Response:
    found = browsing.every(installation().database, wanted.filter())
    pieces = exporting.export(found, wanted.format, desk_url(), for_excel=for_excel)
    suffix = "jsonld" if wanted.format is FactCheckFormat.CLAIMREVIEW else wanted.format
    return files.download("factchecks", suffix, streamed(map(str.encode, pieces)))


def import_upload(upload: FileStorage) -> importing.FactCheckTally:
    file: BufferedReader = BufferedReader(upload.stream)  # type: ignore[arg-type]
    return importing.import_upload(database, files.upload_name(upload), file)
