"""Commands that go over everything stored."""

from functools import partial
from typing import Annotated

import typer

from newswinnow.cli.lifetime import interrupt_on_sigterm
from newswinnow.cli.output import out, progress


def reindex() -> None:
    """Rebuild the search index from the database. Searches go on meanwhile."""
    from newswinnow.installation import Installation
    from newswinnow.pipeline import indexing
    from newswinnow.storage import articles

    with Installation() as installation, progress() as bars:
        with installation.database.read() as connection:
            total = articles.count(connection)
        indexing.reindex(installation, partial(bars.advance, bars.add_task("Indexing", total=total)))
    out.print(f"Articles indexed: {total}.")


def rescore(
    every: Annotated[
        bool, typer.Option("--all", help="Also those it has scored, as after a new false-alarm rate.")
    ] = False,
    wait: Annotated[
        bool, typer.Option(help="Score here, or only queue the articles for the workers.")
    ] = True,
) -> None:
    """Apply the configured model to the articles that another one scored. Reviews stay as they are.

    Run it again after an interruption, and it goes on where it stopped.
    """
    from newswinnow.installation import Installation
    from newswinnow.pipeline.rescoring import Rescoring

    interrupt_on_sigterm()
    with Installation() as installation:
        run = Rescoring(installation, every)
        if wait:
            with progress() as bars:
                bar = bars.add_task("Scoring", total=run.total)
                for left in run:
                    bars.update(bar, completed=max(run.total - left, 0))
    out.print(f"Articles {'scored by' if wait else 'queued for'} model {run.model}: {run.total}.")
