"""`newswinnow extract`."""

from typing import Annotated

import typer

from newswinnow.cli.output import print_json, say, track


def extract(
    pages: Annotated[list[str], typer.Argument(metavar="FILE|URL...", help="Saved pages, or addresses.")],
) -> None:
    """Print one JSON line for each page, in order. Nothing is stored."""
    from newswinnow.articles.extracting import extract_pages
    from newswinnow.settings import load_settings

    failed = False
    for record in track(extract_pages(pages, load_settings()), "Extracting", len(pages)):
        print_json(record)
        if "error" in record:
            failed = True
            say(record["error"])
    raise typer.Exit(failed)
