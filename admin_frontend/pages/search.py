"""Searching articles. Every filter is a term of the query, so an address holds the whole search."""

from typing import Any, cast

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from admin_frontend import charts, files
from admin_frontend.current import database, installation
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Search, read
from newswinnow.alerts import searches
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.deadline import Stopped
from newswinnow.reviews import dossier
from newswinnow.search.fields import FIELDS
from newswinnow.search.hints import unknown_names
from newswinnow.search.narrowing import filters, is_narrowed, term, toggled
from newswinnow.search.snippets import highlight, snippet

page = Blueprint("search", __name__, url_prefix="/search")
for function in (highlight, snippet, term, filters, is_narrowed, toggled):
    page.add_app_template_global(function)
page.add_app_template_global(cast(Any, FIELDS), "SEARCH_FIELDS")


@page.app_template_global()
def earlier_headlines(article: StoredArticle) -> list[str]:
    return dossier.earlier_headlines(database, article)


@page.get("")
def show() -> ResponseReturnValue:
    wanted, finder = read(Search), installation().finder
    with form_errors(Stopped):
        query = finder.parse(wanted.q)
        results, overview = finder.page_with_overview(query, wanted.sort, request.args.get("cursor"))
        return render(
            "search.html",
            wanted=wanted,
            query=query,
            hints=unknown_names(database, wanted.q),
            results=results,
            overview=overview,
            bars=charts.of_hits(overview.days),
            saved=searches.every(database),
        )
    return render("search.html", wanted=wanted, results=None, hints=[])


@page.get("/export")
def export() -> Response:
    return files.articles(read(files.ExportRequest), for_excel=True)
