"""`newswinnow search`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from newswinnow.articles.scores import format_score
from newswinnow.cli.output import print_table, progress, say
from newswinnow.cli.queries import query_text

if TYPE_CHECKING:
    from newswinnow.search.export import ArticleExport

_TABLE_ROWS = 25


def search(
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[QUERY]", help="As in: 'vaccine* AND \"side effects\" flagged:true seen:7d'."
        ),
    ] = None,
    output: Annotated[Literal["table", "jsonl", "csv", "xlsx"], typer.Option("--format")] = "table",
    sort: Literal["newest", "oldest", "seen", "score", "relevance"] = "newest",
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"At most this many. [default: {_TABLE_ROWS} in a table, else all]"),
    ] = None,
    manifest: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the export's query, time, models and checksum."),
    ] = None,
) -> None:
    """Find stored articles."""
    from newswinnow.installation import Installation
    from newswinnow.search.export import ArticleExport, ExportFormat
    from newswinnow.search.hints import unknown_names
    from newswinnow.search.index import Order

    text = query_text(query)
    if manifest and output == "table":
        raise typer.BadParameter("--manifest describes an export: choose a --format.")
    if output == "xlsx" and sys.stdout.isatty():
        raise typer.BadParameter("a workbook is no text: send it to a file, as in > articles.xlsx.")
    with Installation() as installation:
        finder = installation.finder
        parsed = finder.parse(text)
        for hint in unknown_names(installation.database, text):
            say(hint)
        if output != "table":
            _write(ArticleExport(finder, text, ExportFormat(output), Order(sort), limit), manifest)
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
                    each.status
                    if each.score is None
                    else format_score(each.score) + " flagged" * each.flagged,
                    each.source,
                    each.title,
                    each.url,
                ]
                for each in shown
            ),
        )
    say(f"{len(shown)} of {total} articles." if total else "No article matches.")


def _write(export: "ArticleExport", manifest: Path | None) -> None:
    with progress(transient=True) as bars:
        if sys.stdout.isatty():  # the rows are their own progress
            bars.live.stop()
        bar = bars.add_task("Exporting", total=export.expected_rows())
        for chunk in export.chunks():
            sys.stdout.buffer.write(chunk)
            bars.update(bar, completed=export.rows)
    if manifest:
        manifest.write_bytes(export.manifest())
