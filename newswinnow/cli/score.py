"""`newswinnow score`."""

from pathlib import Path
from typing import Annotated

import typer

from newswinnow.cli.output import print_json, say, track


def score(
    file: Annotated[Path, typer.Argument(help="CSV, JSON Lines or xlsx, with a `text` column.")],
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A model folder, or `large`. [default: the shipped one]"),
    ] = None,
) -> None:
    """Print one JSON line with a verdict for each row, in order. Nothing is stored."""
    from newswinnow.articles.scoring import count_rows, score_file
    from newswinnow.settings import load_settings

    settings = load_settings()
    if model:
        settings = settings.model_copy(update={"model": model})
    for record in track(score_file(file, settings, say), "Scoring", count_rows(file)):
        print_json(record)
