"""The list of fact-checks, each one's page, and the desk's own."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import factcheck_inputs
from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.factcheck_inputs import FactCheckExport, FactCheckQuery
from admin_frontend.forms import author, forced
from admin_frontend.inputs import Id, Input, Switch, Text, read
from admin_frontend.pages.navigation import done
from admin_frontend.wording import counted
from newswinnow.accounts.edits import changed_since
from newswinnow.accounts.users import Role
from newswinnow.errors import StaleWrite
from newswinnow.factchecks import browsing, desk, exporting
from newswinnow.factchecks.factcheck import Provenance

page = Blueprint("factchecks", __name__, url_prefix="/factchecks")

_TYPED = ("claim", "rating", "claimant", "url", "title", "checker")


class _Selected(Input):
    article: Id | None = None
    claim: Text = ""


class _Withdrawal(FactCheckQuery):
    id: Id | None = None  # without one, all that pass the filters
    restore: Switch = "false"


def typed() -> dict[str, str]:
    return {name: request.form[name] for name in _TYPED if name in request.form}


@page.get("")
def index() -> ResponseReturnValue:
    query = read(FactCheckQuery)
    found = browsing.page(database, query.filter(), cursor=request.args.get("cursor"))
    return render(
        "factchecks/index.html", query=query, filters=query.model_dump(exclude_defaults=True), found=found
    )


@page.get("/export")
def export() -> Response:
    return factcheck_inputs.export(read(FactCheckExport), for_excel=True)


@page.get("/<int:factcheck_id>")
def show(factcheck_id: int) -> ResponseReturnValue:
    factcheck, markup = desk.get(database, factcheck_id), None
    if factcheck.provenance is Provenance.DESK and factcheck.rating:
        markup = exporting.as_script(exporting.claim_review(factcheck, factcheck_inputs.desk_url()), indent=2)
    return render("factchecks/show.html", factcheck=factcheck, markup=markup)


@page.route("/new", methods=["GET", "POST"])
@requires(Role.ANALYST)
def add() -> ResponseReturnValue:
    selected = read(_Selected, from_address=True)
    if request.method == "POST":
        with form_errors():
            added = desk.add(database, typed(), selected.article)
            message = "This claim is watched now." if added.watched else "Added."
            return done(
                f"{message} Recent articles are being compared with it.",
                url_for(".show", factcheck_id=added.id),
            )
    article, checker = desk.draft(database, selected.article)
    values = {"claim": selected.claim or (article and article.title), "checker": checker}
    return render("factchecks/edit.html", factcheck=None, article=article, values=values)


@page.route("/<int:factcheck_id>/edit", methods=["GET", "POST"])
@requires(Role.ANALYST)
def edit(factcheck_id: int) -> ResponseReturnValue:
    factcheck = desk.get(database, factcheck_id)
    if request.method == "POST":
        with form_errors():
            edited = desk.edit(database, factcheck_id, typed(), author())
            message = "Nothing was changed." if edited == factcheck else "Saved."
            return done(message, url_for(".show", factcheck_id=factcheck_id))
    values = {name: getattr(factcheck, name) for name in _TYPED}
    return render("factchecks/edit.html", factcheck=factcheck, article=None, values=values)


@page.post("/withdraw")
def withdraw() -> ResponseReturnValue:
    with form_errors():
        given = read(_Withdrawal)
        ids = [desk.get(database, given.id).id] if given.id else browsing.ids(database, given.filter())
        if newer := changed_since(author().seen, {"matching": len(ids)}):
            raise StaleWrite(f"The filters now match {counted(len(ids), 'fact-check')}.", newer)
        restore = given.restore == "true"
        changed = counted(desk.set_withdrawn(database, ids, not restore, forced(), author()), "fact-check")
        address = url_for(".show", factcheck_id=given.id) if given.id else url_for(".index")
        return done(f"{'Restored' if restore else 'Withdrew'} {changed}.", address)
    return index()
