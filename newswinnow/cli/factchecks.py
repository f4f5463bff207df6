"""`newswinnow factchecks`."""

import sys
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from newswinnow.cli.database import open_database
from newswinnow.cli.lifetime import interrupt_on_sigterm
from newswinnow.cli.output import out, plain, print_json, print_table, progress, say
from newswinnow.errors import InvalidInput
from newswinnow.factchecks.factcheck import Provenance
from newswinnow.factchecks.ratings import RatingClass

if TYPE_CHECKING:
    from newswinnow.factchecks.intake.importing import FactCheckImport, FactCheckTally
    from newswinnow.storage.database import Database

app = typer.Typer(help="Import, list and export fact-checks.", no_args_is_help=True)

Words = Annotated[str, typer.Option("--text", help="Words of the claim, the title or the address.")]
Checker = Annotated[str | None, typer.Option(help="Only this checker's.")]
Own = Annotated[bool, typer.Option("--own", help="Only the desk's own.")]

_HOW_TO_GET_SOME = (
    "There are no fact-checks yet. Follow well-known checkers with `newswinnow factchecks follow en`, "
    "or read a file or an address with `newswinnow factchecks import`."
)


@app.command("import")
def import_factchecks(
    places: Annotated[
        list[str], typer.Argument(metavar="FILE|URL...", help="Files or addresses; - reads standard input.")
    ],
    daily: Annotated[
        bool, typer.Option("--daily", help="Have `serve` read the addresses every day.")
    ] = False,
) -> None:
    """Store the fact-checks in ClaimReview, the Data Commons feed, replies of Google's API, or tables.

    A table has `claim`, `rating` and `url`, and may have `title`, `checker`, `date`, `lang`, `claimant` and
    `appearances`. A repeat updates.
    """
    from newswinnow.factchecks.intake import subscriptions

    if daily and not all(map(_is_address, places)):
        raise InvalidInput("Only an address can be read daily.")
    interrupt_on_sigterm()
    database, tallies = open_database(), []
    for place in places:
        tallies.append(tally := _import(database, place))
        if daily and not tally.failure:
            subscription = subscriptions.subscribe(database, place, read=tally)
            say(f"It is read every day, as subscription {subscription.id}.")
    if any(tally.added or tally.updated for tally in tallies):
        say("`newswinnow serve` or the next `scan` matches them with the articles.")
    raise typer.Exit(any(tally.failure or tally.rejected for tally in tallies))


def _is_address(place: str) -> bool:
    return "://" in place


def _import(database: "Database", place: str) -> "FactCheckTally":
    """Import one file or address, and say how it went."""
    from newswinnow.factchecks.intake.importing import FactCheckImport
    from newswinnow.logs import redact

    name = plain(redact(place))
    with progress(transient=True) as bars:
        bar = bars.add_task(name, total=None)
        run = FactCheckImport(
            database,
            on_problem=lambda sentence: say(f"{name}, {sentence}"),
            on_batch=lambda stored: bars.update(bar, completed=stored),
        )
        _read(run, place)
    for sentence in filter(None, [*run.tally.notes, run.tally.failure]):
        say(sentence)
    out.print(f"{name}: {run.tally.in_words}.")
    return run.tally


def _read(run: "FactCheckImport", place: str) -> None:
    try:
        if _is_address(place):
            from harvester import Harvester
            from newswinnow.factchecks.intake.addresses import import_address, read_address
            from newswinnow.settings import load_settings

            with Harvester(load_settings().harvester_options()) as harvester:
                import_address(run, harvester, read_address(place))
        elif place == "-":
            run.read("The input", cast(BufferedReader, sys.stdin.buffer))
        else:
            with Path(place).open("rb") as file:
                run.read(place, file)
    except InvalidInput as error:
        run.fail(str(error))
    except OSError as error:
        run.fail(f"{place} cannot be read: {error.strerror or error}.")


@app.command("list")
def list_factchecks(
    text: Words = "",
    checker: Checker = None,
    own: Own = False,
    rating_class: Annotated[RatingClass | None, typer.Option("--class", help="Only those sorted so.")] = None,
    output: Annotated[Literal["table", "jsonl"], typer.Option("--format")] = "table",
) -> None:
    """Show the fact-checks, the newest first."""
    from newswinnow.factchecks import browsing
    from newswinnow.factchecks.matching.lookup import has_factchecks

    database, provenance = open_database(), Provenance.DESK if own else None
    wanted = browsing.FactCheckFilter(
        text=text, checker=checker, provenance=provenance, rating_class=rating_class
    )
    if not has_factchecks(database):
        say(_HOW_TO_GET_SOME)
    elif output == "jsonl":
        for factcheck in browsing.every(database, wanted):
            print_json(factcheck.to_json())
    else:
        print_table(
            ["id", "date", "checker", "rating", "class", "url", "claim"],
            (
                [each.id, each.date, each.checker, each.rating, each.rating_class, each.url, each.claim]
                for each in browsing.every(database, wanted)
            ),
        )


@app.command()
def export(
    text: Words = "",
    checker: Checker = None,
    own: Own = False,
    output: Annotated[Literal["claimreview", "csv", "jsonl"], typer.Option("--format")] = "claimreview",
) -> None:
    """Print the fact-checks, in a form that `import` reads."""
    from newswinnow.factchecks import browsing, exporting
    from newswinnow.settings import load_settings

    wanted = browsing.FactCheckFilter(text=text, checker=checker, provenance=Provenance.DESK if own else None)
    desk_url = load_settings().public_url or "http://127.0.0.1:8000"
    found = browsing.every(open_database(), wanted)
    sys.stdout.buffer.writelines(
        map(str.encode, exporting.export(found, exporting.FactCheckFormat(output), desk_url))
    )


@app.command()
def follow(
    languages: Annotated[
        list[str], typer.Argument(metavar="LANGUAGE...", help="Codes such as en, es or pt.")
    ],
) -> None:
    """Add the well-known checkers of some languages as sources. `serve` polls them from then on."""
    from newswinnow.factchecks.intake import starters

    out.print(f"Checkers that are newly followed: {starters.follow(open_database(), languages)}")


@app.command("map")
def map_rating(
    rating: Annotated[str, typer.Argument(help="A checker's wording.")],
    rating_class: Annotated[
        RatingClass, typer.Argument(metavar="CLASS", help="false, mixed, true or other.")
    ],
) -> None:
    """Say what a wording of a rating means, for the fact-checks that are stored and those to come."""
    from newswinnow.factchecks import mapping

    moved = mapping.map_rating(open_database(), rating, rating_class)
    out.print(f"Fact-checks that are now {rating_class}: {moved}")


@app.command("subscriptions")
def list_subscriptions() -> None:
    """Show the addresses that are read every day."""
    from newswinnow.factchecks.intake import subscriptions

    print_table(
        ["id", "url", "read (UTC)", "result"],
        (
            [each.id, each.url, each.read_at and f"{each.read_at:%F %T}", each.problem or each.summary]
            for each in subscriptions.every(open_database())
        ),
    )


@app.command()
def unsubscribe(subscription: Annotated[int, typer.Argument(help="Its id.")]) -> None:
    """Stop reading an address. Its fact-checks stay."""
    from newswinnow.factchecks.intake import subscriptions

    out.print(plain(f"No longer reading {subscriptions.unsubscribe(open_database(), subscription).url}"))
