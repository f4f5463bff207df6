"""Getting fact-checks: checkers to follow, addresses, files, pages to complete, and ratings to sort."""

from typing import Literal

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import factcheck_inputs
from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author
from admin_frontend.inputs import Input, Text, read
from admin_frontend.pages.factchecks.claims import typed
from admin_frontend.pages.navigation import done
from admin_frontend.wording import counted
from newswinnow.accounts.users import Role
from newswinnow.errors import InvalidInput
from newswinnow.factchecks import mapping
from newswinnow.factchecks.intake import checker_pages, starters, subscriptions
from newswinnow.factchecks.intake.addresses import DATA_COMMONS_FEED
from newswinnow.factchecks.intake.importing import FactCheckTally
from newswinnow.factchecks.ratings import RatingClass

page = Blueprint("factcheck_intake", __name__, url_prefix="/factchecks")
page.add_app_template_global(lambda: checker_pages.count_unmarked(database), "unmarked_pages")


class _SubscriptionAction(Input):
    action: Literal["read", "remove"]


class _Wordings(Input):
    rating_class: RatingClass = RatingClass.OTHER
    text: Text = ""


class _Mapping(Input):
    rating: Text
    to_class: RatingClass


@page.get("/intake")
def show(tally: FactCheckTally | None = None) -> ResponseReturnValue:
    return render(
        "factchecks/intake.html",
        starters=starters.every(database),
        subscriptions=subscriptions.every(database),
        feed=DATA_COMMONS_FEED,
        tally=tally,
    )


@page.post("/checkers")
def follow() -> ResponseReturnValue:
    followed = starters.follow(database, request.form.getlist("lang"))
    message = f"Following {counted(followed, 'more checker')}. Their fact-checks come in as they are crawled."
    return done(message if followed else "They are all followed already.", url_for(".show"))


@page.post("/import")
def upload() -> ResponseReturnValue:
    with form_errors():
        if not (file := request.files.get("file")):
            raise InvalidInput("Choose a file first.")
        return show(factcheck_inputs.import_upload(file))
    return show()


@page.post("/subscriptions")
def subscribe() -> ResponseReturnValue:
    with form_errors():
        subscriptions.subscribe(database, request.form["address"], request.form.get("password"))
        return done("It is read now, and then every day.", url_for(".show"))
    return show()


@page.post("/subscriptions/<int:subscription_id>")
def change_subscription(subscription_id: int) -> ResponseReturnValue:
    if read(_SubscriptionAction).action == "read":
        subscriptions.read_now(database, subscription_id)
        return done("Asked for a reading.", url_for(".show"))
    subscriptions.unsubscribe(database, subscription_id)
    return done("It is no longer read. Its fact-checks stay.", url_for(".show"))


@page.get("/pages")
def unmarked() -> ResponseReturnValue:
    pages, cursor = checker_pages.unmarked(database, cursor=request.args.get("cursor"))
    return render("factchecks/unmarked.html", pages=pages, cursor=cursor, days=checker_pages.OFFERED_FOR.days)


@page.post("/pages")
def pass_over() -> ResponseReturnValue:
    passed = checker_pages.pass_over(database, request.form.getlist("id", int))
    return done(f"Passed over {counted(passed, 'page')}.", url_for(".unmarked"))


@page.route("/pages/<int:article_id>", methods=["GET", "POST"])
@requires(Role.ANALYST)
def complete(article_id: int) -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            added = checker_pages.complete(database, article_id, typed())
            return done(
                f"Added {added.checker}’s fact-check, sorted as {added.rating_class}.", url_for(".unmarked")
            )
    return render("factchecks/complete.html", article=checker_pages.to_complete(database, article_id))


@page.route("/ratings", methods=["GET", "POST"])
def ratings() -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            given = read(_Mapping)
            moved = counted(
                mapping.map_rating(database, given.rating, given.to_class, author()), "fact-check"
            )
            return done(
                f"“{given.rating[:100]}” counts as {given.to_class}. That moved {moved}.", request.full_path
            )
    view = read(_Wordings, from_address=True)
    wordings = mapping.in_use(database, view.rating_class, view.text)
    return render("factchecks/ratings.html", view=view, wordings=wordings, most=mapping.MOST_LISTED)
