"""Sources: adding, previewing, changing, importing and exporting them."""

from dataclasses import MISSING
from datetime import timedelta
from typing import Annotated, Any, Literal

from apiflask import APIBlueprint
from apiflask.fields import UploadFile
from flask import Response
from pydantic import ConfigDict, Field, Json, StrictBool, create_model

from admin_frontend import files
from admin_frontend.access import requires
from admin_frontend.api.document import file_answer, json_answer
from admin_frontend.api.schemas import (
    Label,
    Nothing,
    Number,
    Paging,
    Source,
    Whole,
    Write,
    answer,
    changes,
    cursor_field,
    like,
    page_of,
)
from admin_frontend.current import database, user
from admin_frontend.inputs import Input, SourceView, Switch, Text
from harvester.article import Article
from newswinnow.accounts.edits import Author
from newswinnow.accounts.users import Role
from newswinnow.inputs import MAX_NAME
from newswinnow.labels import SourceRole
from newswinnow.reports import dashboard
from newswinnow.sources import bulk, manage, overview, previews
from newswinnow.sources.files import importing
from newswinnow.sources.files.entries import MAX_ROWS
from newswinnow.sources.spec import FIELDS, SpecField, validate
from newswinnow.sources.store.links import FetchedLink
from newswinnow.sources.store.runs import Run
from newswinnow.sources.values import MAX_BACKFILL, MAX_ITEMS

api = APIBlueprint("api_sources", __name__, tag="Sources")

Preview = like(
    previews.Preview, article=like(Article, "SampleArticle", without=["claim_reviews"], kind=str) | None
)
BulkReport = like(bulk.BulkReport)
ALL_DONE = {204: "It was done to them all. An answer of 200 counts those that were left out."}
ImportReport = like(importing.ImportReport, basis=dict[str, str])

# The JSON that a field takes, by its type. Only the backfill is a number.
_JSON_TYPES = {
    str: Text,
    str | None: Label | None,
    list[str]: Annotated[list[Label], Field(max_length=MAX_ITEMS)],
    timedelta | None: Text | None,
    int: Annotated[int, Field(ge=0, le=MAX_BACKFILL), Whole],
    bool: StrictBool,
}


def _json_field(field: SpecField) -> Any:
    setting = field.setting
    return (
        Literal[*setting.choices] if setting.choices else _JSON_TYPES[field.type],
        Field(
            ... if field.default is MISSING else field.default,
            alias=field.public_name,
            description=f"{setting.label}. {setting.hint}",
            examples=[setting.example] if setting.example else None,
        ),
    )


NewSource = create_model("NewSource", __base__=Input, **{name: _json_field(FIELDS[name]) for name in FIELDS})


SourceChange = create_model("SourceChange", __base__=(changes("SourceFields", NewSource), Write))


class SourceSearch(SourceView, Paging):
    cursor: str | None = cursor_field(int)


class Bulk(Write):
    model_config = ConfigDict(
        json_schema_extra={
            "if": {"properties": {"action": {"const": "role"}}},
            "then": {"required": ["role"], "properties": {"role": {"type": "string"}}},
        }
    )

    action: bulk.BulkAction
    ids: list[Number] = Field(max_length=MAX_ROWS)
    list_id: Number | None = Field(None, description="Where `move` puts them; null is no list.")
    role: SourceRole | None = Field(None, description="The one that `role` gives them.")


class Upload(Input):
    file: UploadFile
    list_name: Text = Field(
        "", alias="list", max_length=MAX_NAME, description="For the rows that name no list."
    )
    update: Switch = Field("false", description="Give known sources the cells that their rows fill in.")
    preview: Switch = Field("false", description="Report, but change nothing.")
    seen: Json[dict[str, str]] | None = Field(
        None, description="A preview's `basis`, as JSON. If an update would differ by now, the answer is 409."
    )


def bulk_answer(report: bulk.BulkReport) -> Any:
    return report if report.paused or report.gone else Response(status=204)


@api.get("/sources")
@api.input(SourceSearch, "query", "wanted")
@api.output(page_of("Sources", like(overview.SourceYield, source=Source), total=int, states=dict[str, int]))
def list_sources(wanted: SourceSearch) -> Any:
    """List the sources, with their articles and flags of the last 7 days"""
    found = overview.page(database, **wanted.arguments())
    return {"items": found.entries, "cursor": found.cursor, "total": found.total, "states": found.states}


@api.post("/sources")
@api.input(NewSource, arg_name="given")
@api.output(Source, 201)
@api.doc(responses=json_answer(200, "Source", "It was there already."))
def add_source(given: Input) -> Any:
    """Add a source

    One that is there already is left as it was, and returned.
    """
    [added] = manage.add(database, [validate(**dict(given))])
    return manage.get(database, added.id), 201 if added.new else 200


@api.get("/sources/<int:source_id>")
@api.output(Source)
def get_source(source_id: int) -> Any:
    """Read a source"""
    return manage.get(database, source_id)


@api.patch("/sources/<int:source_id>")
@api.input(SourceChange, arg_name="given")
@api.output(Source)
def change_source(source_id: int, given: Write) -> Any:
    """Change the given fields of a source"""
    return manage.edit(database, source_id, given.author(), **given.wanted())


@api.delete("/sources/<int:source_id>")
@api.input(Write, arg_name="given")
@api.output(Nothing, 204)
def remove_source(source_id: int, given: Write) -> Any:
    """Stop watching a source; its articles stay"""
    manage.remove(database, [manage.get(database, source_id).id], given.author())
    return {}


@api.get("/sources/<int:source_id>/report")
@api.output(
    answer(
        "SourceReport",
        source=Source,
        outcomes=dict[str, int],
        latest=list[FetchedLink],
        runs=list[Run],
        days=list[dashboard.Day],
    )
)
def get_source_report(source_id: int) -> Any:
    """Read a source's runs, the outcomes of its addresses, and its articles by day"""
    report = manage.report(database, source_id)
    return report._asdict() | {"days": dashboard.by_day(database, source_id=source_id)}


@api.post("/sources/actions")
@api.input(Bulk, arg_name="given")
@api.output(BulkReport)
@api.doc(responses=ALL_DONE)
def act_on_sources(given: Bulk) -> Any:
    """Crawl, pause, resume, move or remove many sources, or give them a role

    `seen` may have each one's `role`, `list` and `paused` under its id.
    """
    return bulk_answer(
        bulk.apply(database, given.action, given.ids, given.list_id, given.role, author=given.author())
    )


@api.post("/sources/import")
@api.input(Upload, "files", "given")
@api.output(ImportReport)
def import_sources(given: Upload) -> Any:
    """Import a text, CSV, xlsx or OPML file, with a report for each column and each row"""
    return importing.import_sources(
        database,
        given.file.stream,
        files.upload_name(given.file),
        given.list_name or None,
        update=given.update == "true",
        preview=given.preview == "true",
        author=Author(user.id, given.seen or {}),
    )


@api.get("/sources/export")
@api.input(files.SourceExport, "query", "wanted")
@api.doc(responses=file_answer("csv", "xlsx", "opml", "text"))
def export_sources(wanted: files.SourceExport) -> Response:
    """Export the sources that pass the filters"""
    return files.sources(wanted)


@api.post("/previews")
@api.input(NewSource, arg_name="given")
@api.output(Preview, 202)
def start_preview(given: Input) -> Any:
    """Have a harvest worker look at a source without adding it"""
    return previews.request(database, validate(**dict(given)))


@api.get("/previews/<int:preview_id>")
@requires(Role.ANALYST)
@api.output(Preview)
def get_preview(preview_id: int) -> Any:
    """Read a preview; ask again until it is `done`"""
    return previews.get(database, preview_id)
