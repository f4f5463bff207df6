"""Results go to standard output; progress bars and messages to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from newswinnow.inputs import printable

_T = TypeVar("_T")
_FOLDED_ROWS = 300  # fitting a table to the terminal takes half a millisecond a row
_UNWRAPPED = 100_000  # a width for pipes, where a folded line would defeat grep

# Markup is off: what is printed here is often text from the web.
out = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _UNWRAPPED)
err = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def plain(text: object) -> str:
    """Return `text` without the control characters that would drive a terminal."""
    return printable(str(text))


def say(message: object) -> None:
    err.print(plain(message))


def warn_first(warnings: Sequence[str]) -> None:
    """Say what a change will take away, and ask whether to go on if someone is at the terminal."""
    for warning in warnings:
        say(warning)
    if warnings and sys.stdin.isatty():
        typer.confirm("Go ahead?", abort=True, err=True)


def progress(*, transient: bool = False) -> Progress:
    """Bars that are `transient` leave no trace, and so show only on a terminal."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=err,
        redirect_stdout=False,
        transient=transient,
        disable=transient and not err.is_terminal,
    )


def track(results: Iterable[_T], description: str, total: int | None) -> Iterator[_T]:
    """Yield the results under a progress bar, for a caller that prints them as they come."""
    on_terminal = sys.stdout.isatty()
    with progress(transient=True) as bars:
        for result in bars.track(results, total, description=description):
            if on_terminal:  # from the first on, they are their own progress
                bars.live.stop()
            yield result


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [["" if cell is None else plain(cell) for cell in row] for row in rows]
    if not out.is_terminal or len(cells) > _FOLDED_ROWS:
        widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
        for line in (headings, *cells):
            print("  ".join(map(str.ljust, line, widths)).rstrip())
        return
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in cells:
        table.add_row(*row)
    out.print(table)


def print_json(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, ensure_ascii=False, default=str), flush=True)
