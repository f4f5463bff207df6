"""Fact-checks: listing, writing, importing and exporting them, and sorting their ratings."""

from typing import Annotated, Any

from apiflask import APIBlueprint
from apiflask.fields import UploadFile
from flask import Response
from pydantic import Field, StrictBool, create_model

from admin_frontend import factcheck_inputs
from admin_frontend.api.document import file_answer
from admin_frontend.api.schemas import (
    Label,
    Number,
    Paging,
    Removal,
    Write,
    answer,
    changes,
    cursor_field,
    like,
    many,
    page_of,
)
from admin_frontend.current import database
from admin_frontend.factcheck_inputs import FactCheckExport, FactCheckQuery
from admin_frontend.inputs import Input, Text
from newswinnow.factchecks import browsing, desk, mapping
from newswinnow.factchecks.duplicates import MAX_APPEARANCES
from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.fields import MAX_TEXT
from newswinnow.factchecks.intake.importing import FactCheckTally
from newswinnow.factchecks.ratings import RatingClass

api = APIBlueprint("api_factchecks", __name__, tag="Fact-checks")

FactCheck = like(StoredFactCheck, "FactCheck", watched=bool)
Line = Annotated[Text, Field(max_length=MAX_TEXT)]


class FactCheckSearch(FactCheckQuery, Paging):
    cursor: str | None = cursor_field(int, int)


class FactCheckFields(Input):
    claim: Line = Field(examples=["Postal ballots were burnt in a barn."])
    rating: Line | None = Field(None, description="In your own words. Without one, the claim is watched.")
    url: Line | None = Field(None, description="Where the fact-check is published.")
    title: Line | None = None
    checker: Label | None = Field(None, description="The desk's name; by default the one last given.")
    date: Label | None = Field(None, examples=["2024-05-31"])
    lang: Label | None = Field(None, examples=["en"])
    claimant: Label | None = None
    appearances: list[Line] = Field(default_factory=list, max_length=MAX_APPEARANCES)


class NewFactCheck(FactCheckFields):
    article_id: Number | None = Field(None, description="The article that makes the claim.")


FactCheckChange = create_model("FactCheckChange", __base__=(changes("FactCheckEdit", FactCheckFields), Write))


class Withdrawal(Write):
    ids: list[Number] = Field(max_length=50_000)
    withdrawn: StrictBool = Field(True, description="With false, they are restored.")


class FactCheckUpload(Input):
    file: UploadFile


class WordingSearch(Input):
    rating_class: RatingClass = RatingClass.OTHER
    text: Text = Field("", max_length=200)


class RatingMapping(Write):
    rating: Line
    rating_class: RatingClass


@api.get("/factchecks")
@api.input(FactCheckSearch, "query", "wanted")
@api.output(page_of("FactChecks", FactCheck, total=int))
def list_factchecks(wanted: FactCheckSearch) -> Any:
    """List the fact-checks, the newest first"""
    return browsing.page(database, wanted.filter(), wanted.limit, wanted.cursor)


@api.post("/factchecks")
@api.input(NewFactCheck, arg_name="given")
@api.output(FactCheck, 201)
def add_factcheck(given: NewFactCheck) -> Any:
    """Add the desk's own fact-check, or a claim to watch"""
    return desk.add(database, given.model_dump(), given.article_id)


@api.get("/factchecks/<int:factcheck_id>")
@api.output(FactCheck)
def get_factcheck(factcheck_id: int) -> Any:
    """Read a fact-check"""
    return desk.get(database, factcheck_id)


@api.patch("/factchecks/<int:factcheck_id>")
@api.input(FactCheckChange, arg_name="given")
@api.output(FactCheck)
def change_factcheck(factcheck_id: int, given: Write) -> Any:
    """Change the given fields of a fact-check that was not imported"""
    return desk.edit(database, factcheck_id, given.wanted(), given.author())


@api.post("/factchecks/withdrawals")
@api.input(Removal, "query", "removal")
@api.input(Withdrawal, arg_name="given")
@api.output(answer("WithdrawalCount", changed=int))
def withdraw_factchecks(given: Withdrawal, removal: Removal) -> Any:
    """Take fact-checks out of use, or restore them

    `seen` may have each one's fields under its id.
    """
    changed = desk.set_withdrawn(database, given.ids, given.withdrawn, removal.is_forced, given.author())
    return {"changed": changed}


@api.post("/factchecks/import")
@api.input(FactCheckUpload, "files", "given")
@api.output(like(FactCheckTally))
def import_factchecks(given: FactCheckUpload) -> Any:
    """Import ClaimReview, the Data Commons feed, a reply of Google's API, or a table

    The rows before a damaged part of the file are stored, and `failure` names the damage.
    """
    return factcheck_inputs.import_upload(given.file)


@api.get("/factchecks/export")
@api.input(FactCheckExport, "query", "wanted")
@api.doc(responses=file_answer("jsonld", "csv", "jsonl"))
def export_factchecks(wanted: FactCheckExport) -> Response:
    """Export the fact-checks that pass the filters"""
    return factcheck_inputs.export(wanted)


@api.get("/factchecks/ratings")
@api.input(WordingSearch, "query", "wanted")
@api.output(many("Wordings", like(mapping.Wording)))
def list_wordings(wanted: WordingSearch) -> Any:
    """List the 200 commonest wordings of ratings in a class"""
    return {"items": mapping.in_use(database, wanted.rating_class, wanted.text)}


@api.put("/factchecks/ratings")
@api.input(RatingMapping, arg_name="given")
@api.output(answer("MappingCount", changed=int))
def map_rating(given: RatingMapping) -> Any:
    """Say what a wording of a rating means"""
    return {"changed": mapping.map_rating(database, given.rating, given.rating_class, given.author())}
