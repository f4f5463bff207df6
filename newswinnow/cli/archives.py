"""`newswinnow import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newswinnow.cli.lifetime import interrupt_on_sigterm
from newswinnow.cli.output import out, plain, progress, say

if TYPE_CHECKING:
    from newswinnow.sources.archives.importing import ImportTally


def import_archives(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="WARC, JSON Lines, CSV or xlsx.")],
    again: Annotated[bool, typer.Option("--again", help="Also read what an earlier run has read.")] = False,
) -> None:
    """Store the articles of archives. No source is polled and no alert is sent.

    A table has `url` and `text`, and may have `title`, `published`, `authors` and `source`. Run it again
    after an interruption, and it goes on where it stopped.
    """
    from newswinnow.articles.ingest import Intake
    from newswinnow.errors import InvalidInput
    from newswinnow.installation import Installation
    from newswinnow.pipeline.catch_up import make_searchable
    from newswinnow.sources.archives.importing import ImportTally, import_archive
    from userfiles import UserFileError

    interrupt_on_sigterm()
    tallies = [ImportTally() for _ in files]
    with Installation() as installation, progress(transient=True) as bars:
        for path, tally in zip(files, tallies, strict=True):
            bar = bars.add_task(plain(path.name), total=None)
            try:
                for done in import_archive(installation.database, path, tally, say, again=again):
                    bars.update(bar, completed=done)
            except (InvalidInput, UserFileError) as error:
                say(error)
                tally.problems += 1
            bars.remove_task(bar)
            out.print(plain(f"{path}: {_in_words(tally)}."))
        bars.add_task("Indexing", total=None)
        make_searchable(installation, set().union(*(tally.source_ids for tally in tallies)))
    if any(tally.intakes[Intake.NEW] for tally in tallies):
        say("They can be searched now. `newswinnow serve` or `newswinnow rescore` scores them.")
    raise typer.Exit(any(tally.problems for tally in tallies))


def _in_words(tally: "ImportTally") -> str:
    from newswinnow.articles.ingest import Intake

    others = {
        "later versions": tally.intakes[Intake.EDIT],
        "stored already": tally.intakes[Intake.NOTHING],
        "not articles": tally.not_articles,
        "not read, as said above": tally.problems,
        "read by an earlier run": tally.earlier,
    }
    counts = [f"{count} {what}" for what, count in others.items() if count]
    return ", ".join([f"{tally.intakes[Intake.NEW]} added", *counts])
