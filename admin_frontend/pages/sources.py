"""The table of sources, and acting on many of them."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import files
from admin_frontend.current import database
from admin_frontend.errors import render
from admin_frontend.inputs import Id, Input, SourceFilter, SourceView, read
from admin_frontend.pages.navigation import done
from admin_frontend.wording import counted
from newswinnow.inputs import is_id
from newswinnow.sources import bulk, lists, overview
from newswinnow.sources.bulk import BulkAction

page = Blueprint("sources", __name__, url_prefix="/sources")

_DONE = {
    BulkAction.CRAWL: "Asked for a crawl of {}.",
    BulkAction.PAUSE: "Paused {}.",
    BulkAction.RESUME: "Resumed {}.",
    BulkAction.MOVE: "Moved {}.",
    BulkAction.REMOVE: "Removed {}. The articles stay.",
}


class _Bulk(Input):
    action: BulkAction
    to_list: Id | None = None
    all_matching: bool = False


@page.get("")
def show() -> ResponseReturnValue:
    view = read(SourceView)
    found = overview.page(database, cursor=request.args.get("cursor"), **view.arguments())
    return render("sources.html", view=view, found=found, lists=lists.every(database), states=overview.STATES)


@page.post("/act")
def act() -> ResponseReturnValue:
    given = read(_Bulk)
    if given.all_matching:
        ids = overview.ids(database, **dict(read(SourceFilter)))
    else:
        ids = list(filter(is_id, request.form.getlist("id", int)))
    if not ids:
        return done("Select some sources first.", url_for(".show"))
    bulk.apply(database, given.action, ids, given.to_list)
    return done(_DONE[given.action].format(counted(len(ids), "source")), url_for(".show"))


@page.get("/export")
def export() -> Response:
    return files.sources(read(files.SourceExport))
