"""`newswinnow status` and `newswinnow jobs`."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

import typer

from newswinnow.cli.output import out, plain, print_json, print_table, say
from newswinnow.inputs import MAX_ID

jobs = typer.Typer(help="See and replay the jobs that failed for good.", no_args_is_help=True)

_WHY = {
    "pending": "waiting for a verdict",
    "too_short": "not scored: too short for the model",
    "unsupported_language": "not scored: in a language that the model does not read",
    "partial": "not scored: only the opening was served",
}


def status(
    output: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 unless work is going on as it should.")
    ] = False,
) -> None:
    """Show what is stored, what waits, whether work is going on, and whether the machine is outgrown."""
    from newswinnow.installation import Installation
    from newswinnow.reports.capacity import outgrown
    from newswinnow.reports.status import holdings, progress

    with Installation() as installation:
        held, work = holdings(installation.database), progress(installation.database)
        advice = outgrown(installation, work.backlogs)
    if output == "json":
        print_json(asdict(held) | asdict(work) | {"outgrown": advice})
    else:
        out.print(f"Sources: {_total(held.sources)}")
        for state, count in held.sources.items():
            out.print(f"  {count} {state}")
        out.print(f"Articles: {_total(held.articles)}, {held.flagged} flagged")
        for state, count in held.articles.items():
            out.print(f"  {count} {state}{f' ({_WHY[state]})' if state in _WHY else ''}")
        out.print()
        print_table(
            ["jobs", "waiting", "running", "dead", "oldest waiting", "last success"],
            (
                [each.kind, each.waiting, each.running, each.dead, _ago(each.oldest), _ago(each.last_success)]
                for each in work.backlogs
            ),
        )
        out.print()
        for process in work.processes:
            out.print(plain(f"{process.role}: {process.name}, started {_ago(process.started_at)}"))
        for problem in (
            work.problems if work.processes else ["Nothing is running: `newswinnow serve` starts it."]
        ):
            out.print(plain(problem))
        for each in advice:
            out.print(plain(f"Outgrown: {each}"))
    raise typer.Exit(check and bool(work.problems))


@jobs.command("list")
def list_dead() -> None:
    """Show the dead jobs, with their errors."""
    from newswinnow.installation import Installation
    from newswinnow.jobs.store.backlog import dead_jobs

    with Installation() as installation, installation.database.read() as connection:
        dead = dead_jobs(connection)
    if not dead:
        say("No job is dead.")
        return
    rows = ([job.id, job.kind, job.subject, _ago(job.ended_at), job.detail] for job in dead)
    print_table(["id", "kind", "subject", "died", "error"], rows)


@jobs.command()
def replay(
    ids: Annotated[
        list[int] | None, typer.Argument(metavar="[ID]...", max=MAX_ID, help="[default: all]")
    ] = None,
) -> None:
    """Run dead jobs again."""
    from newswinnow.installation import Installation
    from newswinnow.jobs.store import backlog

    with Installation() as installation, installation.database.write() as connection:
        out.print(f"Dead jobs queued again: {backlog.replay(connection, ids or None)}.")


def _total(counts: Mapping[str, int]) -> int:
    return sum(counts.values())


def _ago(moment: datetime | None) -> str | None:
    from newswinnow.moments import ago

    return ago(moment) if moment else None
