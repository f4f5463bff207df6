"""`newswinnow sources`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from harvester.options import Render
from newswinnow.cli.database import open_database
from newswinnow.cli.output import out, plain, print_json, print_table, progress, say
from newswinnow.errors import InvalidInput

if TYPE_CHECKING:
    from newswinnow.sources.spec import SourceSpec

app = typer.Typer(help="Manage the crawl lists.", no_args_is_help=True)

Which = Annotated[str, typer.Argument(metavar="SOURCE", help="An id, an address or a name.")]
Several = Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Ids, addresses or names.")]
Name = Annotated[str | None, typer.Option(help="What to call it. [default: its host]")]
ListName = Annotated[str | None, typer.Option("--list", help="The crawl list to put it in.")]
Tags = Annotated[str | None, typer.Option(help="Tags, parted by commas.")]
Interval = Annotated[str | None, typer.Option(help="Time between polls, such as 15m. [default: auto]")]
Include = Annotated[list[str] | None, typer.Option(help="Take only addresses like this: '*/politics/*'.")]
Exclude = Annotated[list[str] | None, typer.Option(help="Leave out addresses like this.")]
Selector = Annotated[str | None, typer.Option(help="A CSS selector for the body of its articles.")]
Rendering = Annotated[Render | None, typer.Option(help="When to use a browser. [default: auto]")]
Backfill = Annotated[
    int | None, typer.Option(help="Older articles to take from its sitemaps. [default: 200]")
]


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def valid_specs(urls: list[str], **options: Any) -> list["SourceSpec"]:
    """Say what is wrong with each bad address, and return the good ones."""
    from newswinnow.sources.spec import validate

    validate(url="example.com", **_given(**options))  # a bad option is said once, not for each address
    specs = []
    for url in urls:
        try:
            specs.append(validate(url=url, **_given(**options)))
        except InvalidInput as error:
            say(error)
    return specs


@app.command()
def add(
    urls: Annotated[
        list[str], typer.Argument(metavar="URL...", help="Domains, home pages, feeds or sitemaps.")
    ],
    name: Name = None,
    list_name: ListName = None,
    tags: Tags = None,
    interval: Interval = None,
    include: Include = None,
    exclude: Exclude = None,
    body_selector: Selector = None,
    render: Rendering = None,
    backfill: Backfill = None,
) -> None:
    """Add sources. `serve` polls them from then on."""
    options = dict(locals())
    from newswinnow.sources import manage

    specs = valid_specs(**options)
    for spec, added in zip(specs, manage.add(open_database(), specs), strict=True):
        out.print(
            f"{'Added' if added.new else 'Already there, and left as it was:'} {spec.url} (source {added.id})"
        )
    raise typer.Exit(len(specs) < len(urls))


@app.command()
def edit(
    source: Which,
    url: Annotated[str | None, typer.Option(help="Its new address.")] = None,
    name: Name = None,
    list_name: ListName = None,
    tags: Tags = None,
    interval: Interval = None,
    include: Include = None,
    exclude: Exclude = None,
    body_selector: Selector = None,
    render: Rendering = None,
    backfill: Backfill = None,
    paused: Annotated[bool | None, typer.Option("--pause/--resume", help="Stop or start polling it.")] = None,
) -> None:
    """Change a source. An empty value clears a setting."""
    changes = _given(**locals())
    from newswinnow.sources import manage

    database = open_database()
    edited = manage.edit(database, manage.named(database, changes.pop("source")).id, **changes)
    out.print(f"Changed {edited.url} (source {edited.id})")


@app.command("list")
def list_sources(output: Annotated[Literal["table", "jsonl"], typer.Option("--format")] = "table") -> None:
    """Show the sources and their health."""
    from newswinnow.sources import manage

    sources = manage.every(open_database())
    if output == "jsonl":
        for source in sources:
            print_json(source.to_json())
    elif sources:
        print_table(
            ["id", "name", "url", "list", "health", "cause"],
            ([each.id, each.name, each.url, each.list_name, each.state, each.cause] for each in sources),
        )
    else:
        say("There are no sources yet. Add one with `newswinnow sources add URL`.")


@app.command()
def show(source: Which) -> None:
    """Show one source's health, outcomes and last runs."""
    from newswinnow.sources import manage

    database = open_database()
    report = manage.report(database, manage.named(database, source).id)
    settings = report.source.to_json().items()
    print_table(
        ["", ""], ((name, " ".join(value) if isinstance(value, list) else value) for name, value in settings)
    )
    out.print()
    print_table(["outcome", "addresses"], Counter(report.outcomes).most_common())
    out.print()
    print_table(
        ["run (UTC)", "found", "fetched", "problem"],
        (
            [f"{run.started_at:%F %T}", run.found, sum(run.outcomes.values()), run.problem]
            for run in report.runs[:10]
        ),
    )


@app.command()
def remove(sources: Several) -> None:
    """Stop watching sources. Their articles stay."""
    from newswinnow.sources import manage

    database = open_database()
    found = [manage.named(database, source) for source in sources]
    manage.remove(database, [source.id for source in found])
    for source in found:
        out.print(f"Removed {source.url} (source {source.id})")


@app.command("import")
def import_sources(
    file: Annotated[Path, typer.Argument(help="Text, CSV, xlsx or OPML; - reads standard input.")],
    list_name: ListName = None,
) -> None:
    """Add the sources in a file, and report on each row."""
    from newswinnow.sources.files import importing
    from newswinnow.sources.files.importing import Result

    try:
        name, opened = ("The input", sys.stdin.buffer) if str(file) == "-" else (str(file), file.open("rb"))
    except OSError as error:
        raise InvalidInput(f"{file} cannot be read: {error.strerror}.") from error
    with opened, progress(transient=True) as bars:
        bars.add_task("Importing", total=None)
        reports = importing.import_sources(open_database(), opened, name, list_name)
    for report in reports:
        print(plain(f"{report.place}: {report.result} {report.problem or report.url}"))
    counts = Counter(report.result for report in reports)
    say(
        ", ".join(f"{counts[result]} {result}" for result in (Result.ADDED, Result.KNOWN, Result.REJECTED))
        + "."
    )
    raise typer.Exit(bool(counts[Result.REJECTED]))


@app.command()
def export(
    output: Annotated[Literal["csv", "xlsx", "opml", "text"], typer.Option("--format")] = "csv",
) -> None:
    """Print the sources, in a form that `import` reads."""
    from newswinnow.sources import manage
    from newswinnow.sources.files import exporting

    sys.stdout.buffer.write(exporting.export(manage.every(open_database()), exporting.Format(output)))
