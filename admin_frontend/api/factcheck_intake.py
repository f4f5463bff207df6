"""The ways by which fact-checks come in by themselves: checkers, their pages, and subscriptions."""

from typing import Any

from apiflask import APIBlueprint
from pydantic import Field

from admin_frontend.api.factchecks import FactCheck, Line
from admin_frontend.api.schemas import Label, Nothing, Paging, answer, cursor_field, like, many, page_of
from admin_frontend.current import database
from admin_frontend.inputs import Input
from newswinnow.factchecks.intake import checker_pages, starters, subscriptions

api = APIBlueprint("api_factcheck_intake", __name__, tag="Fact-check intake")

Subscription = like(subscriptions.Subscription)


class NewSubscription(Input):
    url: Line = Field(examples=["https://checker.example/claimreviews.json"])
    key: Label | None = Field(
        None, description="Sent as the address's parameter `key`, and never shown again."
    )


class Following(Input):
    languages: list[Label] = Field(max_length=50, examples=[["en", "es"]])


class UnmarkedPaging(Paging):
    cursor: str | None = cursor_field(int)


class Completion(Input):
    claim: Line
    rating: Line
    claimant: Label | None = None


@api.get("/factchecks/subscriptions")
@api.output(many("Subscriptions", Subscription))
def list_subscriptions() -> Any:
    """List the addresses that are read every day"""
    return {"items": subscriptions.every(database)}


@api.post("/factchecks/subscriptions")
@api.input(NewSubscription, arg_name="given")
@api.output(Subscription, 202)
def subscribe(given: NewSubscription) -> Any:
    """Have a harvest worker read an address now, and then every day"""
    return subscriptions.subscribe(database, given.url, given.key)


@api.delete("/factchecks/subscriptions/<int:subscription_id>")
@api.output(Nothing, 204)
def unsubscribe(subscription_id: int) -> Any:
    """Stop reading an address; its fact-checks stay"""
    subscriptions.unsubscribe(database, subscription_id)
    return {}


@api.get("/factchecks/checkers")
@api.output(many("StarterLists", like(starters.StarterList)))
def list_starters() -> Any:
    """List the well-known checkers, by language"""
    return {"items": starters.every(database)}


@api.post("/factchecks/checkers")
@api.input(Following, arg_name="given")
@api.output(answer("FollowedCount", followed=int))
def follow_starters(given: Following) -> Any:
    """Add the well-known checkers of some languages as sources"""
    return {"followed": starters.follow(database, given.languages)}


@api.get("/factchecks/pages")
@api.input(UnmarkedPaging, "query", "wanted")
@api.output(page_of("UnmarkedPages", like(checker_pages.UnmarkedPage)))
def list_unmarked_pages(wanted: UnmarkedPaging) -> Any:
    """List the checkers' pages of the last 30 days that have no ClaimReview"""
    items, cursor = checker_pages.unmarked(database, wanted.limit, wanted.cursor)
    return {"items": items, "cursor": cursor}


@api.post("/factchecks/pages/<int:article_id>")
@api.input(Completion, arg_name="given")
@api.output(FactCheck, 201)
def complete_page(article_id: int, given: Completion) -> Any:
    """Make a checker's page a fact-check"""
    return checker_pages.complete(database, article_id, given.model_dump())


@api.delete("/factchecks/pages/<int:article_id>")
@api.output(Nothing, 204)
def pass_over_page(article_id: int) -> Any:
    """Offer a checker's page no more; the article stays"""
    checker_pages.pass_over(database, [checker_pages.to_complete(database, article_id).id])
    return {}
