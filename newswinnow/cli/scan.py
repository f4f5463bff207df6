"""`newswinnow scan`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from newswinnow.articles.scores import format_score
from newswinnow.cli.lifetime import interrupt_on_sigterm
from newswinnow.cli.output import out, print_table, progress, say
from newswinnow.cli.source_options import source_options, valid_specs
from newswinnow.errors import NewswinnowError

if TYPE_CHECKING:
    from newswinnow.pipeline.scan import ScanSummary


@source_options("backfill")
def scan(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Home pages, feeds or sitemaps.")],
    **settings: Any,
) -> None:
    """Harvest and score some sources once, and list what is flagged."""
    from newswinnow.installation import Installation
    from newswinnow.pipeline.scan import Scan

    specs = valid_specs(urls, **settings)
    if not specs:
        raise typer.Exit(1)
    interrupt_on_sigterm()
    problems = []
    with Installation() as installation:
        run = Scan(installation, specs, **settings)
        with progress() as bars:
            fetching, scoring = bars.add_task("Fetching", total=None), bars.add_task("Scoring", total=None)
            matching = bars.add_task("Matching", total=0, visible=False)
            try:
                for step in run:
                    bars.update(fetching, completed=step.fetched, total=step.fetched + step.to_fetch)
                    bars.update(scoring, completed=step.scored, total=step.scored + step.to_score)
                    most = max(bars.tasks[matching].total or 0, step.to_match)
                    bars.update(matching, completed=most - step.to_match, total=most, visible=bool(most))
            except NewswinnowError as error:
                problems.append(
                    f"{error} What was harvested is kept, and the next scan or serve finishes it."
                )
        summary = run.summary()
    _print(summary)
    for problem in [*summary.problems, *problems]:
        say(problem)
    raise typer.Exit(1 if summary.problems or problems or len(specs) < len(urls) else 0)


def _print(summary: "ScanSummary") -> None:
    outcomes, statuses = summary.outcomes.copy(), summary.statuses.copy()
    new = outcomes.pop("article", 0) + outcomes.pop("partial", 0)
    scored = statuses.pop("scored", 0)
    out.print(f"{new} new article{'s' * (new != 1)}, {scored} scored, {len(summary.flagged)} flagged.")
    if statuses:
        out.print(f"Not scored: {_listed(statuses)}.")
    if outcomes:
        out.print(f"Other addresses: {_listed(outcomes)}.")
    if summary.to_retry:
        out.print(f"Left for the next scan: {summary.to_retry}.")
    if summary.flagged:
        out.print("\nFlagged for review. A score is a priority, not a finding.")
        print_table(
            ["score", "source", "title", "url"],
            ([format_score(each.score or 0), each.source, each.title, each.url] for each in summary.flagged),
        )
    if summary.debunked:
        out.print("\nQueued for a debunked claim. A match is a reason to look, not a finding.")
        print_table(
            ["source", "title", "url", "match", "fact-check"],
            (
                [each.source, each.title, each.url, match.words, match.factcheck.url]
                for each, match in summary.debunked
            ),
        )


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts.most_common())
