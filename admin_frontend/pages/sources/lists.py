"""Named crawl lists."""

from typing import Literal

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author, forced
from admin_frontend.inputs import Input, read
from admin_frontend.pages.navigation import done
from admin_frontend.pages.sources.table import bulk_message
from newswinnow.sources import bulk, lists
from newswinnow.sources.bulk import BulkAction
from newswinnow.sources.store.lists import CrawlList

page = Blueprint("lists", __name__, url_prefix="/lists")


class _ListAction(Input):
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
        return done(_apply(lists.get(database, list_id), read(_ListAction)), url_for(".show"))
    return show()


def _apply(crawl_list: CrawlList, given: _ListAction) -> str:
    if given.action == "rename":
        return f"The list is named {lists.rename(database, crawl_list.id, given.name, author()).name}."
    if given.action == "delete":
        lists.delete(database, crawl_list.id, author(), forced())
        return f"Deleted {crawl_list.name}. Its sources stay."
    action = BulkAction(given.action)
    report = bulk.apply(database, action, lists.members(database, crawl_list.id), author=author())
    return f"{crawl_list.name}: {bulk_message(action, report)}"
