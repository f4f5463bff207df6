"""The state of the installation for Prometheus. It is read from SQL, so one scrape covers every process."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from newswinnow.installation import Installation
from newswinnow.jobs.roles import ROLES
from newswinnow.moments import now
from newswinnow.reports.capacity import outgrown
from newswinnow.reports.status import holdings, progress


class _Collector:
    def __init__(self, installation: Installation) -> None:
        self._installation, self._database = installation, installation.database

    def collect(self) -> Iterator[GaugeMetricFamily]:
        work, held = progress(self._database), holdings(self._database)
        for state in ("waiting", "running", "dead"):
            counts = {each.kind: getattr(each, state) for each in work.backlogs}
            yield _gauge(f"jobs_{state}", f"Jobs that are {state}.", "kind", counts)
        ages = {
            each.kind: (now() - each.oldest).total_seconds() if each.oldest else 0 for each in work.backlogs
        }
        yield _gauge("oldest_job_age_seconds", "How long the oldest job has been due.", "kind", ages)
        successes = {each.kind: each.last_success.timestamp() for each in work.backlogs if each.last_success}
        yield _gauge("last_success_timestamp_seconds", "When a job last ended well.", "kind", successes)
        roles = Counter(process.role for process in work.processes)
        yield _gauge(
            "processes", "Processes with a recent heartbeat.", "role", {role: roles[role] for role in ROLES}
        )
        yield _gauge("sources", "Sources by health.", "state", held.sources)
        yield _gauge("articles", "Stored articles by the status of their verdict.", "status", held.articles)
        yield GaugeMetricFamily(
            "newswinnow_flagged_articles", "Stored articles that are flagged.", held.flagged
        )
        yield GaugeMetricFamily("newswinnow_problems", "Problems that `status` reports.", len(work.problems))
        limits = outgrown(self._installation, work.backlogs)
        yield GaugeMetricFamily("newswinnow_outgrown", "Limits of the machine that are reached.", len(limits))


def exposition(installation: Installation) -> bytes:
    return generate_latest(_Collector(installation))


def _gauge(name: str, description: str, label: str, values: Mapping[Any, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"newswinnow_{name}", description, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
