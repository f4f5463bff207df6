"""Named crawl lists."""

from typing import Any

from apiflask import APIBlueprint
from pydantic import Field, StrictBool

from admin_frontend.api.schemas import Name, Nothing, Removal, Write, like, many
from admin_frontend.api.sources import ALL_DONE, BulkReport, bulk_answer
from admin_frontend.current import database
from admin_frontend.inputs import Input
from newswinnow.sources import bulk, lists
from newswinnow.sources.bulk import BulkAction

api = APIBlueprint("api_lists", __name__, tag="Crawl lists")

CrawlList = like(lists.CrawlList)


class NewList(Input):
    name: Name


class ListChange(Write):
    name: Name | None = None
    paused: StrictBool | None = Field(None, description="Pauses or resumes all of its sources.")


@api.get("/lists")
@api.output(many("CrawlLists", CrawlList))
def list_lists() -> Any:
    """List the crawl lists"""
    return {"items": lists.every(database)}


@api.post("/lists")
@api.input(NewList, arg_name="given")
@api.output(CrawlList, 201)
def create_list(given: NewList) -> Any:
    """Create a crawl list"""
    return lists.create(database, given.name)


@api.get("/lists/<int:list_id>")
@api.output(CrawlList)
def get_list(list_id: int) -> Any:
    """Read a crawl list"""
    return lists.get(database, list_id)


@api.patch("/lists/<int:list_id>")
@api.input(ListChange, arg_name="given")
@api.output(CrawlList)
def change_list(list_id: int, given: ListChange) -> Any:
    """Rename, pause or resume a crawl list"""
    if given.name is not None:
        lists.rename(database, list_id, given.name, given.author())
    if given.paused is not None:
        action = BulkAction.PAUSE if given.paused else BulkAction.RESUME
        bulk.apply(database, action, lists.members(database, list_id), author=given.author())
    return lists.get(database, list_id)


@api.post("/lists/<int:list_id>/crawl")
@api.output(BulkReport)
@api.doc(responses=ALL_DONE)
def crawl_list(list_id: int) -> Any:
    """Crawl a list's sources now"""
    return bulk_answer(bulk.apply(database, BulkAction.CRAWL, lists.members(database, list_id)))


@api.delete("/lists/<int:list_id>")
@api.input(Write, arg_name="given")
@api.input(Removal, "query", "removal")
@api.output(Nothing, 204)
def delete_list(list_id: int, given: Write, removal: Removal) -> Any:
    """Delete a crawl list; its sources stay"""
    lists.delete(database, list_id, given.author(), force=removal.is_forced)
    return {}
