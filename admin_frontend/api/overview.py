"""The dashboard's figures, and the state of the work."""

from dataclasses import asdict
from typing import Any

from apiflask import APIBlueprint
from pydantic import Field

from admin_frontend.access import requires
from admin_frontend.api.schemas import Number, Source, answer, like, many
from admin_frontend.current import database, installation
from admin_frontend.inputs import Input, Period
from newswinnow.accounts.users import Role
from newswinnow.inputs import MAX_PAGE
from newswinnow.jobs.store import backlog
from newswinnow.reports import capacity, dashboard, quality, status, workload

api = APIBlueprint("api_overview", __name__, tag="Dashboard")


class Replay(Input):
    ids: list[Number] | None = Field(None, max_length=MAX_PAGE, description="Without them, every dead job.")


@api.get("/dashboard")
@api.input(Period, "query", "period")
@api.output(
    answer(
        "Dashboard",
        days=list[dashboard.Day],
        flag_rates=list[dashboard.FlagRate],
        attention=like(dashboard.Attention, sources=list[Source]),
        quality=quality.Quality,
        workload=workload.Workload,
    )
)
def get_dashboard(period: Period) -> Any:
    """Read articles and flags by day, flag rates, troubled sources, and the desk's precision and workload"""
    return {
        "days": dashboard.by_day(database, period.days),
        "flag_rates": dashboard.flag_rates(database, period.days),
        "attention": dashboard.attention(database),
        "quality": quality.measure(database, period.days),
        "workload": workload.measure(database, period.days),
    }


@api.get("/status")
@api.output(like(status.Progress, outgrown=list[str]))
def get_status() -> Any:
    """Read the backlog, the workers, what keeps work from going on, and what is outgrown"""
    work = status.progress(database)
    return asdict(work) | {"outgrown": capacity.outgrown(installation(), work.backlogs)}


@api.get("/jobs/dead")
@api.output(many("DeadJobs", backlog.DeadJob))
def list_dead_jobs() -> Any:
    """List the last 1,000 jobs that failed for good"""
    with database.read() as connection:
        return {"items": backlog.dead_jobs(connection, MAX_PAGE)}


@api.post("/jobs/replay")
@requires(Role.ADMINISTRATOR)
@api.input(Replay, arg_name="given")
@api.output(answer("Replayed", replayed=int))
def replay_jobs(given: Replay) -> Any:
    """Run dead jobs again"""
    with database.write() as connection:
        return {"replayed": backlog.replay(connection, given.ids)}
