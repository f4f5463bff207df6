"""Looking up a reader's tip, and saving it to the queue."""

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.current import database, user
from admin_frontend.errors import form_errors, render
from admin_frontend.pages.navigation import done
from newswinnow.articles.tips import MAX_TIP
from newswinnow.errors import Unavailable
from newswinnow.factchecks.matching.lookup import TipFindings, has_factchecks, look_up
from newswinnow.reviews.tips import save_tip

page = Blueprint("lookup", __name__, url_prefix="/lookup")


@page.get("")
def show(found: TipFindings | None = None) -> ResponseReturnValue:
    return render("lookup.html", found=found, has_factchecks=has_factchecks(database), max_tip=MAX_TIP)


@page.post("")
def submit() -> ResponseReturnValue:
    """Look up a tip. It is posted since it may be long and private, and comes back as typed on an error."""
    tip = request.form.get("tip", "")
    try:
        with form_errors():
            if request.form.get("step") != "save":
                return show(look_up(database, tip))
            article_id = save_tip(database, tip, user)
            return done("The tip is saved.", url_for("articles.show", article_id=article_id))
    except Unavailable as error:
        g.problem = error
    return show()
