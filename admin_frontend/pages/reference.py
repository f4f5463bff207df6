"""The API's reference: its OpenAPI document in a viewer that comes with newswinnow."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from admin_frontend.errors import render

page = Blueprint("reference", __name__)


@page.get("/api")
def show() -> ResponseReturnValue:
    return render("reference.html")
