"""Users. Passwords, roles and tokens are set in the pages or the command line, never with a token."""

from typing import Any

from apiflask import APIBlueprint
from flask import g

from admin_frontend.api.schemas import like, many
from admin_frontend.current import database
from newswinnow.accounts import users
from newswinnow.accounts.users import Person

api = APIBlueprint("api_users", __name__, tag="Users")


@api.get("/me")
@api.output(like(users.User))
def get_me() -> Any:
    """Read the token's own user"""
    return g.user


@api.get("/reviewers")
@api.output(many("Reviewers", Person))
def list_reviewers() -> Any:
    """List the users to whom a story can be assigned"""
    return {"items": [Person(each.id, each.name) for each in users.reviewers(database)]}
