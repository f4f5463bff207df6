"""Named crawl lists."""

from typing import Literal

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Input, read
from admin_frontend.pages.navigation import done
from newswinnow.sources import bulk, lists
from newswinnow.sources.bulk import BulkAction

page = Blueprint("lists", __name__, url_prefix="/lists")


class _Change(Input):
    action: Literal["rename", "crawl", "pause", "resume", "delete"]
    name: str = ""


@page.get("")
def show() -> ResponseReturnValue:
    return render("lists.html", lists=lists.every(database))


@page.post("")
def create() -> ResponseReturnValue:
    with form_errors():
        made = lists.create(database, request.form["new_name"])
        return done(f"Created {made.name}. Fill it from the table of sources.", url_for(".show"))
    return show()


@page.post("/<int:list_id>")
def change(list_id: int) -> ResponseReturnValue:
    with form_errors():
        return done(_apply(lists.get(database, list_id), read(_Change)), url_for(".show"))
    return show()


def _apply(crawl_list: lists.CrawlList, given: _Change) -> str:
    match given.action:
        case "rename":
            return f"Renamed to {lists.rename(database, crawl_list.id, given.name).name}."
        case "crawl":
            bulk.apply(database, BulkAction.CRAWL, lists.members(database, crawl_list.id))
            return f"Asked for a crawl of {crawl_list.name}."
        case "pause" | "resume":
            bulk.apply(database, BulkAction(given.action), lists.members(database, crawl_list.id))
            return f"{given.action.capitalize()}d {crawl_list.name}."
        case "delete":
            lists.delete(database, crawl_list.id)
            return f"Deleted {crawl_list.name}. Its sources stay."
