"""The first half of a run: asking a source for its links."""

import asyncio
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from harvester.errors import Withdrawn
from harvester.options import RunControl
from harvester.results import Discovery, Link, Problem
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.settings import explain
from newswinnow.sources.crawling import cache_busters, health, pace
from newswinnow.sources.store import links, sources
from newswinnow.sources.store.sources import PollState, StoredSource
from newswinnow.storage.clock import trusted_now
from newswinnow.storage.database import Connection, Database

if TYPE_CHECKING:
    from harvester import Harvester


class Polled(NamedTuple):
    control: RunControl  # for the rest of the run
    found: int = 0
    problem: Problem | None = None  # why nothing could be read
    remark: str | None = None  # that, or what of the source was not read


class _Plan(NamedTuple):
    state: PollState
    made_at: datetime
    starts_afresh: bool  # earlier refusals no longer count: a user asked, or the source is new or was failing
    in_full: bool  # a feed that answers "not modified" would not say which failed pages it still lists


async def poll(
    installation: Installation, harvester: "Harvester", source: StoredSource, control: RunControl
) -> Polled:
    plan = await asyncio.to_thread(_plan, installation.database, source)
    if plan.starts_afresh:
        control = replace(control, robots_since=plan.made_at)
    asking = harvester.submit_discover(
        source.for_harvester(), plan.state.memory, control, in_full=plan.in_full
    )
    discovery = await asyncio.wrap_future(asking)
    found = await asyncio.to_thread(_record, installation, source, plan, discovery)
    return Polled(control, found, discovery.problem, _remark(discovery))


def _plan(database: Database, source: StoredSource) -> _Plan:
    with database.read() as connection:
        state, retry_at = sources.poll_state(connection, source.id), links.first_retry(connection, source.id)
    moment, afresh = now(), bool(state.asked_at or source.failures or not source.succeeded_at)
    return _Plan(state, moment, afresh, in_full=retry_at is not None and (afresh or retry_at <= moment))


def _record(installation: Installation, source: StoredSource, plan: _Plan, discovery: Discovery) -> int:
    """Store a poll's result, and count the links that are new."""
    settings = installation.settings
    listed = cache_busters.by_key([*discovery.links, *_left_out(discovery)], plan.state.cache_busters)
    values: dict[str, Any] = {"memory": discovery.memory, "polled_at": now()}
    with installation.database.write() as connection:  # the feed's validators and its links, or neither
        latest = sources.get(connection, source.id)
        if latest is None or latest.for_harvester() != source.for_harvester():
            raise Withdrawn  # edited meanwhile, so this poll answers a question that no longer stands
        found, shared = links.record(
            connection, source.id, listed, since=source.succeeded_at, retry=plan.starts_afresh
        )
        if problem := discovery.problem:
            failures = source.failures + 1
            wait = pace.backed_off(latest.interval or settings.min_interval, failures, problem, settings)
            values |= {"failures": failures, **health.of_failed_poll(problem)._asdict()}
        else:
            adapted = pace.adapted(source.pace, found, settings)
            wait = latest.interval or adapted
            values |= {"failures": 0, "pace": adapted, "succeeded_at": now(), "listings": discovery.channels}
            values |= _last_news(latest, discovery, has_siblings=shared > 0)
            found += _tend_links(connection, latest, plan)
        sources.change(connection, [source.id], values | {"next_poll_at": now() + wait})
        sources.end_poll(connection, source.id, plan.state.asked_at)
    return found


def _tend_links(connection: Connection, source: StoredSource, plan: _Plan) -> int:
    """Bring a source's links up to date after a poll that worked, and count those that its backfill adds."""
    if plan.in_full:
        links.put_off_retries(connection, source.id, plan.made_at)
    if source.failures:  # the site is back
        links.hasten(connection, [source.id])
    if source.succeeded_at and source.succeeded_at.date() != now().date():
        links.forget_unlisted(connection, source.id, trusted_now(connection))
    return links.start_backfill(connection, source.id, source.backfill)


def _last_news(source: StoredSource, discovery: Discovery, *, has_siblings: bool) -> dict[str, Any]:
    """Return the time of the source's last article, for an item is news even if another feed had it first."""
    before = source.last_article_at or source.added_at
    wanted = (link for link in discovery.links if not link.ruled_out)
    dates = [link.date for link in wanted if link.date and before < link.date <= now()]
    return {"last_article_at": max(dates, default=before)} if dates or has_siblings else {}


def _left_out(discovery: Discovery) -> list[Link]:
    """Return the channels that were not read in full, to be counted among the source's addresses."""
    return [
        Link(url, ruled_out=problem.outcome)
        for url, problem in discovery.skipped.items()
        if problem.outcome in links.LEFT_OUT
    ]


def _remark(discovery: Discovery) -> str | None:
    problems = [discovery.problem] if discovery.problem else list(discovery.skipped.values())
    more = f" Other channels that were not read in full: {len(problems) - 1}." if len(problems) > 1 else ""
    return explain(problems[0]) + more if problems else None
