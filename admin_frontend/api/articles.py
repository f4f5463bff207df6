"""Searching, reading and exporting articles, and scoring given texts."""

from datetime import date
from typing import Annotated, Any

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

from admin_frontend import files
from admin_frontend.api.document import file_answer
from admin_frontend.api.schemas import Article, Paging, answer, cursor_field, like, many, page_of
from admin_frontend.current import database, installation
from admin_frontend.inputs import Input, Search, Text, hints_for
from detector import Verdict
from newswinnow.articles import evidence
from newswinnow.articles.store.snapshots import Snapshot
from newswinnow.articles.text_batches import MAX_CHARACTERS, MAX_TEXTS, score_texts
from newswinnow.reviews import dossier

api = APIBlueprint("api_articles", __name__, tag="Articles")


class ArticleSearch(Search, Paging):
    cursor: str | None = cursor_field(float, int)


class Texts(Input):
    texts: list[Annotated[Text, Field(max_length=MAX_CHARACTERS)]] = Field(min_length=1, max_length=MAX_TEXTS)


@api.get("/articles")
@api.input(ArticleSearch, "query", "wanted")
@api.output(page_of("Articles", Article, total=int, hints=list[str]))
def search_articles(wanted: ArticleSearch) -> Any:
    """Search the articles

    `hints` names each list, source or tag of the query that does not exist.
    """
    finder = installation().finder
    query = finder.parse(wanted.q)
    results = finder.page(query, wanted.sort, wanted.limit, wanted.cursor)
    return {
        "items": results.articles,
        "cursor": results.cursor,
        "total": finder.count(query),
        "hints": hints_for(wanted.q),
    }


@api.get("/articles/facets")
@api.input(Search, "query", "wanted")
@api.output(answer("Facets", total=int, facets=dict[str, dict[str, int]], days=dict[date, int]))
def count_articles(wanted: Search) -> Any:
    """Count a search's hits by facet and by day"""
    finder = installation().finder
    return finder.overview(finder.parse(wanted.q))


@api.get("/articles/export")
@api.input(files.ExportRequest, "query", "wanted")
@api.doc(responses=file_answer("csv", "jsonl", "xlsx", "zip"))
def export_articles(wanted: files.ExportRequest) -> Response:
    """Stream every hit of a search"""
    return files.articles(wanted)


@api.get("/articles/<int:article_id>")
@api.output(Article)
def get_article(article_id: int) -> Any:
    """Read an article, with its verdict"""
    return dossier.get(database, article_id).article


@api.get("/articles/<int:article_id>/dossier")
@api.output(like(dossier.Dossier, article=Article))
def get_dossier(article_id: int) -> Any:
    """Read an article with its passages, versions, story and reviews"""
    return dossier.get(database, article_id)


@api.get("/articles/<int:article_id>/versions/<int:version>")
@api.output(like(dossier.Diff))
def get_changes(article_id: int, version: int) -> Any:
    """See what a version changed"""
    return dossier.diff(database, article_id, version)


@api.get("/articles/<int:article_id>/snapshots")
@api.output(many("Snapshots", like(Snapshot)))
def list_snapshots(article_id: int) -> Any:
    """List the responses that are kept of an article"""
    return {"items": evidence.snapshots_of(database, article_id)}


@api.get("/articles/<int:article_id>/snapshots.warc.gz")
@api.doc(responses=file_answer("warc.gz"))
def export_snapshots(article_id: int) -> Response:
    """Download an article's responses as a WARC file"""
    return files.snapshots(article_id)


@api.post("/score")
@api.input(Texts, arg_name="given")
@api.output(many("Verdicts", like(Verdict)))
def score(given: Texts) -> Any:
    """Score given texts

    One verdict for each text, in order, from a detect worker. Nothing is kept.
    """
    return {"items": score_texts(database, given.texts)}
