"""What load balancers and Prometheus ask."""

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue

from admin_frontend.access import public
from admin_frontend.current import database, installation
from newswinnow.errors import Unavailable
from newswinnow.moments import now
from newswinnow.reports.metrics import exposition
from newswinnow.reports.status import progress

page = Blueprint("monitoring", __name__)


@page.get("/health/live")
@public
def live() -> ResponseReturnValue:
    return {"live": True}


@page.get("/health/ready")
@public
def ready() -> ResponseReturnValue:
    """Anyone may ask, so this gives counts and no host's name or error's text."""
    try:
        work = progress(database)
    except Unavailable:
        return {"ready": False, "database": False}, 503
    queues = {
        each.kind: {
            "waiting": each.waiting,
            "running": each.running,
            "dead": each.dead,
            "oldest_seconds": each.oldest and round((now() - each.oldest).total_seconds()),
            "last_success": each.last_success and each.last_success.isoformat(timespec="seconds"),
        }
        for each in work.backlogs
    }
    state = {"ready": not work.problems, "database": True, "problems": len(work.problems), "jobs": queues}
    return state, 503 if work.problems else 200


@page.get("/metrics")
def metrics() -> Response:
    return Response(exposition(installation()), content_type="text/plain; version=0.0.4; charset=utf-8")
