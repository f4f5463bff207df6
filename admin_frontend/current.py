"""The installation and the user of the request in hand."""

from typing import cast

from flask import current_app, g
from werkzeug.local import LocalProxy

from newswinnow.accounts.users import User
from newswinnow.installation import Installation
from newswinnow.storage.database import Database


def installation() -> Installation:
    return current_app.extensions["installation"]


database = cast(Database, LocalProxy(lambda: installation().database))
user = cast(User, LocalProxy(lambda: g.user))
