"""Searching articles. Every filter is a term of the query, so an address holds the whole search."""

import re

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from admin_frontend import charts, files
from admin_frontend.current import database, installation
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Search, read
from newswinnow.desk import searches
from newswinnow.search.snippets import highlight, snippet

page = Blueprint("search", __name__, url_prefix="/search")
page.add_app_template_global(highlight)
page.add_app_template_global(snippet)


@page.get("")
def show() -> ResponseReturnValue:
    wanted, finder = read(Search), installation().finder
    with form_errors():
        query = finder.parse(wanted.q)
        results, overview = finder.page_with_overview(query, wanted.sort, request.args.get("cursor"))
        return render(
            "search.html",
            wanted=wanted,
            query=query,
            results=results,
            overview=overview,
            bars=charts.of_hits(overview.days),
            saved=searches.every(database),
        )
    return render("search.html", wanted=wanted, results=None)


@page.get("/export")
def export() -> Response:
    return files.articles(read(files.ArticleExport))


@page.app_template_global()
def term(field: str, value: str) -> str:
    """The query language has no escape for a quotation mark; without it a name still matches by its words."""
    value = re.sub('["“”„]', " ", value).strip()
    return f"{field}:{value}" if re.fullmatch(r"[\w.-]+", value) else f'{field}:"{value}"'


@page.app_template_global()
def is_narrowed(query: str, by: str) -> bool:
    return _as_filter(query, by) is not None


@page.app_template_global()
def toggled(query: str, by: str) -> str:
    """`query` narrowed by a term, or without the term if it is narrowed by it already."""
    if found := _as_filter(query, by):
        return (query[: found.start()] + query[found.end() :]).strip()
    return f"({query}) {by}" if _has_alternatives(query) else f"{query} {by}".strip()


def _outline(query: str) -> str:
    """The query with all that is quoted or bracketed blanked out."""
    count = 1
    while count:
        query, count = re.subn(
            r'["“”„][^"“”„]*["“”„]|\([^()"“”„]*\)', lambda found: "·" * len(found[0]), query
        )
    return query


def _has_alternatives(query: str) -> bool:
    return re.search(r"\bOR\b", _outline(query)) is not None


def _as_filter(query: str, by: str) -> re.Match[str] | None:
    """Where the term stands on its own, binding every hit."""
    alone = re.finditer(rf"(?:^|(?<!NOT)(?<!AND) ){re.escape(by)}(?=$| (?!AND))", query)
    outline = _outline(query)
    outside = (found for found in alone if outline[found.end() - len(by)] != "·")
    return None if _has_alternatives(query) else next(outside, None)
