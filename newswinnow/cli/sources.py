"""`newswinnow sources`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from newswinnow.cli.database import open_database
from newswinnow.cli.output import out, plain, print_json, print_table, progress, say, warn_first
from newswinnow.cli.source_options import source_options, valid_specs
from newswinnow.errors import InvalidInput
from newswinnow.sources.spec import FIELDS, read_settings

app = typer.Typer(help="Manage the crawl lists.", no_args_is_help=True)

Which = Annotated[str, typer.Argument(metavar="SOURCE", help="An id, an address or a name.")]
Several = Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Ids, addresses or names.")]


@app.command()
@source_options(*FIELDS.keys() - {"url"})
def add(
    urls: Annotated[
        list[str], typer.Argument(metavar="URL...", help="Domains, home pages, feeds or sitemaps.")
    ],
    **settings: Any,
) -> None:
    """Add sources. `serve` polls them from then on."""
    from newswinnow.sources import manage

    specs = valid_specs(urls, **settings)
    for spec, added in zip(specs, manage.add(open_database(), specs), strict=True):
        out.print(
            f"{'Added' if added.new else 'Already there, and left as it was:'} {spec.url} (source {added.id})"
        )
    raise typer.Exit(len(specs) < len(urls))


@app.command()
@source_options(*FIELDS)
def edit(source: Which, **settings: Any) -> None:
    """Change a source. An empty value clears a setting."""
    from newswinnow.sources import dependents, manage

    database = open_database()
    before = manage.named(database, source)
    warn_first(dependents.emptied_by(database, {before.id: read_settings(settings)}))
    after = manage.edit(database, before.id, **settings)
    result = "Nothing to change in" if after.settings() == before.settings() else "Changed"
    out.print(f"{result} {after.url} (source {after.id})")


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
    from newswinnow.sources import dependents, manage

    database = open_database()
    found = [manage.named(database, source) for source in sources]
    warn_first(dependents.emptied_by(database, {source.id: None for source in found}))
    manage.remove(database, [source.id for source in found])
    for source in found:
        out.print(f"Removed {source.url} (source {source.id})")


@app.command("import")
def import_sources(
    file: Annotated[Path, typer.Argument(help="Text, CSV, xlsx or OPML; - reads standard input.")],
    list_name: Annotated[str | None, typer.Option("--list", help="For the rows that name no list.")] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Give known sources the cells that their rows fill in.")
    ] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Report, but change nothing.")] = False,
) -> None:
    """Add the sources in a file, and report on each column and each row."""
    from newswinnow.sources.files import importing
    from newswinnow.sources.files.importing import Result

    try:
        name, opened = ("The input", sys.stdin.buffer) if str(file) == "-" else (str(file), file.open("rb"))
    except OSError as error:
        raise InvalidInput(f"{file} cannot be read: {error.strerror}.") from error
    with opened, progress(transient=True) as bars:
        bars.add_task("Importing", total=None)
        report = importing.import_sources(
            open_database(), opened, name, list_name, update=update, preview=preview
        )
    for row in report.items:
        differences = f" ({row.differences})" if row.differences else ""
        print(plain(f"{row.place}: {row.result} {row.problem or row.url}{differences}"))
    for note in (*report.column_notes, *report.warnings):
        say(note)
    counts = report.counts
    results = [Result.ADDED, *[Result.UPDATED] * update, Result.KNOWN, Result.REJECTED]
    say(", ".join(f"{counts[result]} {result}" for result in results) + ".")
    if report.updatable:
        say(f"{report.updatable} of the known ones differ from their rows: --update changes them.")
    if preview:
        say("This was a preview, and nothing has changed.")
    raise typer.Exit(bool(counts[Result.REJECTED]))


@app.command()
def export(
    output: Annotated[Literal["csv", "xlsx", "opml", "text"], typer.Option("--format")] = "csv",
) -> None:
    """Print the sources, in a form that `import` reads."""
    from newswinnow.sources import manage
    from newswinnow.sources.files import exporting

    sys.stdout.buffer.write(exporting.export(manage.every(open_database()), exporting.Format(output)))
