"""The `newswinnow` command. Each command imports what it needs when it runs, so `--help` is quick."""

import logging
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from detector.errors import DetectorError
from harvester.errors import HarvesterError
from newswinnow.cli import (
    archives,
    calibrate,
    demo,
    describe,
    evaluate,
    extract,
    factchecks,
    lifetime,
    maintenance,
    matching,
    reviews,
    scan,
    score,
    search,
    serve,
    snapshots,
    sources,
    status,
    train,
    users,
)
from newswinnow.cli.output import say
from newswinnow.cli.queries import TAKES_A_QUERY
from newswinnow.errors import NewswinnowError
from userfiles import UserFileError

app = typer.Typer(
    help="Watch news sources, and flag the articles that resemble known misinformation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(scan.scan)
app.command()(serve.serve)
app.command(context_settings=TAKES_A_QUERY)(search.search)
app.command()(status.status)
app.command()(extract.extract)
app.command("import")(archives.import_archives)
app.command()(score.score)
app.command(context_settings=TAKES_A_QUERY)(calibrate.calibrate)
app.command()(matching.match)
app.command()(matching.lookup)
app.command()(serve.web)
app.command()(serve.scheduler)
app.command()(serve.worker)
app.command()(maintenance.reindex)
app.command()(maintenance.rescore)
app.command()(maintenance.backup)
app.command()(maintenance.restore)
app.command()(maintenance.move)
app.command()(describe.describe)
app.add_typer(sources.app, name="sources")
app.add_typer(factchecks.app, name="factchecks")
app.add_typer(reviews.app, name="reviews")
app.add_typer(snapshots.app, name="snapshots")
app.add_typer(users.app, name="users")
app.add_typer(status.jobs, name="jobs")
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"newswinnow {version('newswinnow')}")
        raise typer.Exit


@app.callback()
def options(
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="The data folder.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML file of settings.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any setting; can be repeated.")
    ] = None,
    supervised: Annotated[bool, typer.Option(hidden=True)] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    from newswinnow.settings import override

    logging.basicConfig(
        level=logging.ERROR, format="%(message)s"
    )  # a command says for itself what went wrong
    logging.getLogger("detector").setLevel(logging.WARNING)  # but not of a download, or a GPU passed over
    paths = [f"{name}={path}" for name, path in (("home", home), ("config", config)) if path]
    for assignment in [*paths, *(settings or [])]:
        override(assignment)
    if supervised:
        lifetime.end_with_supervisor()


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="newswinnow")
    except (NewswinnowError, DetectorError, HarvesterError, UserFileError, OSError) as error:
        say(error)
        lifetime.exit_now(1)
    except SystemExit as ending:
        lifetime.exit_now(ending.code if isinstance(ending.code, int) else 0)
