"""`newswinnow search`."""

import sys
from typing import Annotated, Literal

import typer

from newswinnow.cli.output import print_table, say, track

_TABLE_ROWS = 25


def search(
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[QUERY]", help="As in: 'vaccine* AND \"side effects\" flagged:true seen:7d'."
        ),
    ] = None,
    output: Annotated[Literal["table", "jsonl", "csv"], typer.Option("--format")] = "table",
    sort: Literal["newest", "oldest", "seen", "score", "relevance"] = "newest",
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"At most this many. [default: {_TABLE_ROWS} in a table, else all]"),
    ] = None,
) -> None:
    """Find stored articles."""
    from newswinnow.installation import Installation
    from newswinnow.search.export import as_csv, as_jsonl
    from newswinnow.search.hints import unknown_names
    from newswinnow.search.index import Order

    if unknown := next((word for word in query or [] if word.startswith("--")), None):
        raise typer.BadParameter(f"there is no option {unknown}.")
    with Installation() as installation:
        finder = installation.finder
        text = " ".join(query or [])
        parsed = finder.parse(text)
        for hint in unknown_names(installation.database, text):
            say(hint)
        if output != "table":
            hits = track(finder.every(parsed, Order(sort), limit), "Exporting", limit or finder.count(parsed))
            sys.stdout.buffer.writelines(
                line.encode() for line in (as_csv if output == "csv" else as_jsonl)(hits)
            )
            return
        shown = list(finder.every(parsed, Order(sort), limit or _TABLE_ROWS))
        total = finder.count(parsed)
    if shown:
        print_table(
            ["id", "published", "score", "source", "title", "url"],
            (
                [
                    each.id,
                    (each.published or "")[:10],
                    each.status if each.score is None else f"{each.score:.2f}{' flagged' * each.flagged}",
                    each.source,
                    each.title,
                    each.url,
                ]
                for each in shown
            ),
        )
    say(f"{len(shown)} of {total} articles." if total else "No article matches.")
