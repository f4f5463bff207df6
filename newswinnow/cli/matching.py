"""`newswinnow match` and `newswinnow lookup`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newswinnow.cli.output import out, plain, print_json, print_table, progress, say, track

if TYPE_CHECKING:
    from newswinnow.factchecks.matching.lookup import TipFindings
    from newswinnow.pipeline.on_demand import OnDemand


def match(
    file: Annotated[Path, typer.Argument(help="CSV, JSON Lines or xlsx, with `text` and perhaps `title`.")],
) -> None:
    """Print one JSON line with the matching fact-checks for each row, in order. The rows are not stored."""
    from newswinnow.articles.scoring import count_rows

    total = count_rows(file)
    with _matching() as matching:
        records = matching.match(file)
    for record in track(records, "Matching", total):
        print_json(record)


def lookup(
    tip: Annotated[
        list[str], typer.Argument(metavar="URL|TEXT", help="An address, text, or - to read text.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show a tip's verdict, its fact-checks and the stored articles like it. The tip is not stored."""
    from newswinnow.articles.tips import MAX_TIP
    from newswinnow.factchecks.matching.files import flattened

    typed = (
        typer.get_text_stream("stdin", errors="replace").read(MAX_TIP + 1) if tip == ["-"] else " ".join(tip)
    )
    with _matching() as matching:
        found = matching.look_up(typed)
    if as_json:
        similar = [asdict(each) | {"seen": each.seen.isoformat(timespec="seconds")} for each in found.similar]
        print_json(
            asdict(found) | {"matches": [flattened(each) for each in found.matches], "similar": similar}
        )
    else:
        _print(found)
    for note in found.notes:
        say(note)


@contextmanager
def _matching() -> Iterator["OnDemand"]:
    from newswinnow.installation import Installation
    from newswinnow.pipeline.on_demand import OnDemand

    with progress(transient=True) as bars:
        bar = bars.add_task("Loading", total=None)

        def show(doing: str, done: int, total: int) -> None:
            bars.update(bar, description=doing, completed=done, total=total)

        with OnDemand(Installation(), say, show) as matching:
            yield matching


def _print(found: "TipFindings") -> None:
    if found.title:
        out.print(plain(found.title))
    if verdict := found.verdict:
        flagged = "flagged" if verdict.flagged else "not flagged"
        scored = f"{verdict.score:.2f}, {flagged}" if verdict.score is not None else None
        out.print(f"Verdict: {scored or 'not scored (' + verdict.status.replace('_', ' ') + ')'}.")
    if found.compared:
        _print_matches(found)
        _print_similar(found)


def _print_matches(found: "TipFindings") -> None:
    if not found.matches:
        out.print("\nNo fact-check matches it.")
    for match in found.matches:
        out.print(plain(f"\n{match.words} ({match.stance}, {match.score:.2f})"))
        for line in filter(None, (match.factcheck.claim, match.factcheck.url)):
            out.print(plain(f"  {line}"))


def _print_similar(found: "TipFindings") -> None:
    if not found.similar:
        out.print("\nNo stored article is like it.")
        return
    out.print(f"\nStored articles like it, earliest first ({len(found.similar)} of {found.similar_total}):")
    print_table(
        ["date", "source", "title", "url"],
        ([each.dated.date(), each.source, each.title, each.url] for each in found.similar),
    )
