"""The table of sources, and acting on many of them."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import files
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author, forced
from admin_frontend.inputs import Id, Input, SourceFilter, SourceView, read
from admin_frontend.pages.navigation import done
from admin_frontend.wording import counted
from newswinnow.accounts.edits import changed_since
from newswinnow.errors import StaleWrite
from newswinnow.labels import SourceRole
from newswinnow.sources import bulk, lists, overview
from newswinnow.sources.bulk import BulkAction, BulkReport

page = Blueprint("sources", __name__, url_prefix="/sources")

_DONE = {
    BulkAction.CRAWL: "Asked for a crawl of {}.",
    BulkAction.PAUSE: "Paused {}.",
    BulkAction.RESUME: "Resumed {}.",
    BulkAction.MOVE: "Moved {}.",
    BulkAction.ROLE: "Changed the role of {}.",
    BulkAction.REMOVE: "Removed {}. The articles stay.",
}


class _Bulk(Input):
    action: BulkAction
    to_list: Id | None = None
    to_role: SourceRole | None = None
    all_matching: bool = False


@page.get("")
def show() -> ResponseReturnValue:
    view = read(SourceView)
    found = overview.page(database, cursor=request.args.get("cursor"), **view.arguments())
    filters = view.model_dump(include=set(SourceFilter.model_fields), exclude_defaults=True)
    seen = bulk.basis(entry.source for entry in found.entries) | {"matching": found.total}
    return render(
        "sources.html", seen=seen, view=view, filters=filters, found=found, lists=lists.every(database)
    )


@page.post("/act")
def act() -> ResponseReturnValue:
    with form_errors():
        given = read(_Bulk)
        ids = _all_matching() if given.all_matching else request.form.getlist("id", int)
        if not ids:
            return done("Select some sources first.", url_for(".show"))
        report = bulk.apply(database, given.action, ids, given.to_list, given.to_role, forced(), author())
        return done(bulk_message(given.action, report), url_for(".show"))
    return render("source_refused.html")


def bulk_message(action: BulkAction, report: BulkReport) -> str:
    """Return a sentence for the sources that the action was done to, and one for each reason why not."""
    sentences = [_DONE[action].format(counted(report.done, "source")) if report.done else "Nothing was done."]
    for count, reason in (
        (report.unchanged, "needed no change"),
        (report.paused, "cannot be crawled while paused"),
        (report.gone, "had been removed"),
    ):
        if count:
            sentences.append(f"{counted(count, 'source')} {reason}.")
    return " ".join(sentences)


def _all_matching() -> list[int]:
    ids = overview.ids(database, **dict(read(SourceFilter)))
    if newer := changed_since(author().seen, {"matching": len(ids)}):
        raise StaleWrite(f"The filters now match {counted(len(ids), 'source')}.", newer)
    return ids


@page.get("/export")
def export() -> Response:
    return files.sources(read(files.SourceExport), for_excel=True)
