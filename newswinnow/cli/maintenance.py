"""Commands that go over everything stored."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newswinnow.cli.lifetime import interrupt_on_sigterm
from newswinnow.cli.output import out, progress

if TYPE_CHECKING:
    from newswinnow.pipeline.rescoring import Rescoring

Wait = Annotated[bool, typer.Option(help="Score here, or only queue the articles for the workers.")]


def reindex() -> None:
    """Rebuild the search index from the database. Searches go on meanwhile."""
    from newswinnow.articles.store import articles
    from newswinnow.installation import Installation
    from newswinnow.search import rebuilding

    with Installation() as installation, progress() as bars:
        with installation.database.read() as connection:
            total = articles.count(connection)
        advance = partial(bars.advance, bars.add_task("Indexing", total=total))
        rebuilding.reindex(installation.database, installation.index, advance)
    out.print(f"Articles indexed: {total}.")


def rescore(
    every: Annotated[
        bool, typer.Option("--all", help="Also those it has scored, as after a new false-alarm rate.")
    ] = False,
    wait: Wait = True,
) -> None:
    """Apply the configured model to what another one scored. Reviews stay as they are.

    Run it again after an interruption, and it goes on where it stopped.
    """
    from newswinnow.installation import Installation
    from newswinnow.pipeline.rescoring import Rescoring

    interrupt_on_sigterm()
    with Installation() as installation:
        follow(partial(Rescoring, installation, every), wait)


def follow(start: Callable[[], "Rescoring"], wait: bool) -> None:
    """Queue articles to be scored again and, if asked to `wait`, score them under a bar."""
    with progress(transient=not wait) as bars:
        bar = bars.add_task("Scoring" if wait else "Queueing", total=None)
        run = start()
        for left in run if wait else ():
            bars.update(bar, completed=max(run.total - left, 0), total=run.total)
    out.print(f"Articles {'scored by' if wait else 'queued for'} model {run.model}: {run.total}.")


@contextmanager
def _copying() -> Iterator[Callable[[int, int], None]]:
    interrupt_on_sigterm()
    with progress(transient=True) as bars:
        bar = bars.add_task("Copying", total=None)
        yield lambda done, total: bars.update(bar, completed=done, total=total)


def backup(file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Copy a one-machine installation into one file. It may be running."""
    from newswinnow.settings import load_settings
    from newswinnow.storage import backups

    with _copying() as report:
        backups.back_up(load_settings(), file, report)
    out.print(f"Backed up to {file}.")


def restore(file: Annotated[Path, typer.Argument(help="What `backup` wrote.")]) -> None:
    """Put a backup into a data folder that has no database yet."""
    from newswinnow.settings import load_settings
    from newswinnow.storage import backups

    with _copying() as report:
        backups.restore(load_settings(), file, report)
    out.print(f"Restored from {file}.")


def move() -> None:
    """Move a stopped installation into a cluster. It fills the configured PostgreSQL and search server."""
    from newswinnow.installation import Installation
    from newswinnow.storage import backups

    with Installation() as installation, _copying() as report:
        backups.move(installation.settings, installation.database, report)
    reindex()
