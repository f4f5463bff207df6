"""An outlet's profile. It has one even if it is not watched, as long as it has articles."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from admin_frontend.current import database, installation
from admin_frontend.errors import render
from admin_frontend.inputs import read
from admin_frontend.trends import ProfilePeriod
from newswinnow.reports import profile

page = Blueprint("profile", __name__, url_prefix="/sources/<int:source_id>")


@page.get("/profile")
def show(source_id: int) -> ResponseReturnValue:
    months = read(ProfilePeriod).months
    return render(
        "profile.html", months=months, profile=profile.of_source(installation().finder, source_id, months)
    )


@page.get("/copies/<int:origin_id>")
def copies(source_id: int, origin_id: int) -> ResponseReturnValue:
    months, cursor = read(ProfilePeriod).months, request.args.get("cursor")
    found = profile.copied_articles(database, source_id, origin_id, months, cursor=cursor)
    return render("copies.html", months=months, found=found)
