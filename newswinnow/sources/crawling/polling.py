"""The first half of a run: asking a source for its links."""

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from harvester.results import Discovery, Problem
from harvester.urls import host_of, same_site
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.sources.crawling import health, pace
from newswinnow.sources.store import links, sources
from newswinnow.sources.store.sources import StoredSource

if TYPE_CHECKING:
    from harvester import Harvester


class Polled(NamedTuple):
    found: int = 0
    problem: Problem | None = None


def poll(installation: Installation, harvester: "Harvester", source: StoredSource) -> Polled:
    database, settings = installation.database, installation.settings
    with database.read() as connection:
        memory = sources.memory(connection, source.id)
    discovery = harvester.discover(source.for_harvester(), memory)
    values: dict[str, Any] = {"memory": discovery.memory, "poll_wanted": False, "polled_at": now()}
    with database.write() as connection:  # the feed's validators and its links, or neither
        latest = sources.get(connection, source.id)
        if latest is None or latest.for_harvester() != source.for_harvester():
            return Polled()  # edited meanwhile, so this poll answers a question that no longer stands
        found = links.record(connection, source.id, discovery.links, since=source.succeeded_at)
        if problem := discovery.problem:
            failures = source.failures + 1
            wait = pace.backed_off(latest.interval or settings.min_interval, failures, problem)
            values |= {"failures": failures, **health.of_failed_poll(problem)._asdict()}
        else:
            adapted = pace.adapted(source.pace, found, settings)
            wait = latest.interval or adapted
            values |= {"failures": 0, "pace": adapted, "succeeded_at": now(), **_learnt(latest, discovery)}
            found += links.start_backfill(connection, source.id, latest.backfill)
        sources.change(connection, [source.id], values | {"next_poll_at": now() + wait})
    return Polled(found, problem)


def _learnt(source: StoredSource, discovery: Discovery) -> dict[str, Any]:
    learnt: dict[str, Any] = {"listings": discovery.channels}
    wanted = [link for link in discovery.links if not link.ruled_out]
    if wanted and not source.succeeded_at and not same_site(wanted[0].url, source.url):
        # A feed on a feed service belongs to the outlet that it lists, not with the service's other feeds.
        ((learnt["host"], _),) = Counter(host_of(link.url) for link in wanted).most_common(1)
        if source.name == host_of(source.url):
            learnt["name"] = learnt["host"]
    # An item is news even if a sibling feed listed it first.
    dates = [
        link.date
        for link in wanted
        if link.date and (source.last_article_at or source.added_at) < link.date <= now()
    ]
    return learnt | ({"last_article_at": max(dates)} if dates else {})
