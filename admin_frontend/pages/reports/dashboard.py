"""The dashboard: what came in, how well the desk does, and whether work is going on."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import charts
from admin_frontend.access import requires
from admin_frontend.current import database, installation
from admin_frontend.errors import render
from admin_frontend.inputs import Id, Input, Period, read
from admin_frontend.pages.navigation import done
from admin_frontend.wording import counted
from newswinnow.accounts.users import Role
from newswinnow.jobs.store import backlog
from newswinnow.reports import capacity, dashboard, quality, workload
from newswinnow.reports.status import holdings, progress

page = Blueprint("dashboard", __name__)
_DEAD_SHOWN = 20


class _Replay(Input):
    job: Id | None = None


@page.get("/dashboard")
def show() -> ResponseReturnValue:
    days, work = read(Period).days, progress(database)
    with database.read() as connection:
        dead = backlog.dead_jobs(connection, _DEAD_SHOWN)
    return render(
        "dashboard.html",
        days=days,
        bars=charts.of_days(dashboard.by_day(database, days)),
        rates=dashboard.flag_rates(database, days),
        attention=dashboard.attention(database),
        quality=quality.measure(database, days),
        desk=workload.measure(database, days),
        is_new=holdings(database).is_empty,
        work=work,
        outgrown=capacity.outgrown(installation(), work.backlogs),
        dead=dead,
    )


@page.post("/jobs/replay")
@requires(Role.ADMINISTRATOR)
def replay() -> ResponseReturnValue:
    job = read(_Replay).job
    with database.write() as connection:
        count = backlog.replay(connection, [job] if job else None)
    return done(f"Queued {counted(count, 'job')} again.", url_for(".show"))
