"""`newswinnow users`."""

import sys
from dataclasses import replace
from typing import Annotated, Any, Literal

import typer

from newswinnow.cli.database import open_database
from newswinnow.cli.output import out, print_table, say, warn_first
from newswinnow.inputs import MAX_ID

app = typer.Typer(help="Manage who may sign in, and their API tokens.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The name that the user signs in with.")]
RoleName = Literal["administrator", "analyst", "viewer"]


def _password() -> str:
    """Return a password from the terminal or standard input. Other users could read an argument."""
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return sys.stdin.buffer.readline().decode(errors="replace").rstrip("\r\n")


def _change(name: str, password: str | None = None, **changes: Any) -> None:
    from newswinnow.accounts import users
    from newswinnow.alerts import dependents

    database = open_database()
    before = users.named(database, name)
    given = {field: value for field, value in changes.items() if value is not None}
    warn_first(dependents.consequences(database, before, replace(before, **given)))
    user = users.change(database, before.id, password=password, **given)
    out.print(f"Changed {user.name} ({user.role}{', disabled' * user.disabled})")


@app.command()
def add(
    name: Name,
    role: Annotated[
        RoleName | None, typer.Option(help="[default: administrator for the first user, then analyst]")
    ] = None,
) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    from newswinnow.accounts import setup, users

    database = open_database()
    role = role or ("administrator" if setup.is_needed(database) else "analyst")
    user = users.add(database, name, _password(), users.Role(role))
    out.print(f"Added {user.name} ({user.role})")


@app.command("list")
def list_users() -> None:
    """Show the users."""
    from newswinnow.accounts import users

    if known := users.every(open_database()):
        rows = ([user.name, user.role, "disabled" if user.disabled else "active"] for user in known)
        print_table(["name", "role", "state"], rows)
    else:
        say("There are no users yet. Add one with `newswinnow users add NAME`.")


@app.command()
def edit(
    name: Name,
    role: RoleName | None = None,
    disabled: Annotated[
        bool | None, typer.Option("--disable/--enable", help="Shut the user out, or let them back in.")
    ] = None,
) -> None:
    """Change a user's role, or disable them."""
    _change(name, role=role, disabled=disabled)


@app.command()
def password(name: Name) -> None:
    """Set a user's password, and end their sessions."""
    _change(name, password=_password())


@app.command()
def token(
    name: Name, label: Annotated[str, typer.Option(help="What the token is for.")] = "command line"
) -> None:
    """Print a new API token that acts as this user."""
    from newswinnow.accounts import tokens, users

    database = open_database()
    print(tokens.create(database, users.named(database, name), label))


@app.command("tokens")
def list_tokens(name: Name) -> None:
    """Show a user's API tokens."""
    from newswinnow.accounts import tokens, users
    from newswinnow.moments import ago

    database = open_database()
    print_table(
        ["id", "label", "made", "last used"],
        (
            [each.id, each.name, ago(each.created_at), each.used_at and ago(each.used_at)]
            for each in tokens.of_user(database, users.named(database, name))
        ),
    )


@app.command()
def revoke(name: Name, token_id: Annotated[int, typer.Argument(metavar="ID", min=1, max=MAX_ID)]) -> None:
    """Revoke one of a user's API tokens."""
    from newswinnow.accounts import tokens, users

    database = open_database()
    tokens.revoke(database, users.named(database, name), token_id)
    out.print(f"Revoked token {token_id}")
