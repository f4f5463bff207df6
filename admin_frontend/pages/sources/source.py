"""One source: adding it after a preview, its report, and its settings."""

from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import charts
from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author, forced
from admin_frontend.inputs import Id, Input, read
from admin_frontend.pages.navigation import done
from newswinnow.accounts.users import Role
from newswinnow.reports import dashboard
from newswinnow.sources import lists, manage, previews
from newswinnow.sources.spec import FIELDS, SourceSpec, as_json, validate

page = Blueprint("source", __name__, url_prefix="/sources")
page.record_once(lambda state: state.app.jinja_env.globals.update(SOURCE_FIELDS=FIELDS))


class _Previewed(Input):
    preview: Id | None = None


def _typed() -> dict[str, str]:
    return {name: request.form[name] for name in FIELDS if name in request.form}


@page.route("/new", methods=["GET", "POST"])
@requires(Role.ANALYST)
def add() -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            spec = validate(**_typed())
            if request.form.get("step") == "preview":
                filled: dict[str, Any] = {name: value for name, value in _typed().items() if value}
                return redirect(url_for(".add", preview=previews.request(database, spec).id, **filled), 303)
            [added] = manage.add(database, [spec])
            message = "Added. Its first crawl starts now." if added.new else "This source was here already."
            return done(message, url_for(".show", source_id=added.id))
    preview_id = read(_Previewed).preview
    preview = previews.get(database, preview_id) if preview_id else None
    shown = SourceSpec(url="").settings() | request.args.to_dict()
    return render("source_new.html", preview=preview, lists=lists.every(database), settings=shown)


@page.get("/previews/<int:preview_id>")
@requires(Role.ANALYST)
def preview(preview_id: int) -> ResponseReturnValue:
    return render("parts/preview.html", preview=previews.get(database, preview_id))


@page.get("/<int:source_id>")
def show(source_id: int) -> ResponseReturnValue:
    report = manage.report(database, source_id)
    bars = charts.of_days(dashboard.by_day(database, source_id=source_id))
    return render("source.html", report=report, source=report.source, bars=bars)


@page.route("/<int:source_id>/edit", methods=["GET", "POST"])
@requires(Role.ANALYST)
def edit(source_id: int) -> ResponseReturnValue:
    source = manage.get(database, source_id)
    if request.method == "POST":
        with form_errors():
            edited = manage.edit(database, source_id, author(), forced(), **_typed())
            message = "Nothing was changed." if edited.settings() == source.settings() else "Saved."
            return done(message, url_for(".show", source_id=source_id))
    return render(
        "source_edit.html", source=source, seen=as_json(source.settings()), lists=lists.every(database)
    )
