"""`newswinnow extract`."""

from typing import Annotated

import typer

from newswinnow.cli.output import print_json, progress, say


def extract(
    pages: Annotated[list[str], typer.Argument(metavar="FILE|URL...", help="Saved pages, or addresses.")],
) -> None:
    """Print one JSON line for each page, in order. Nothing is stored."""
    from newswinnow.pages import extract_pages
    from newswinnow.settings import load_settings

    failed = False
    with progress(transient=True) as bars:
        for record in bars.track(extract_pages(pages, load_settings()), len(pages), description="Extracting"):
            print_json(record)
            if "error" in record:
                failed = True
                say(record["error"])
    raise typer.Exit(failed)
