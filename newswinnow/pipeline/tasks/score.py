"""Giving stored articles their verdicts."""

from collections.abc import Mapping, Sequence

from detector import Status, Verdict
from harvester.article import PageKind
from newswinnow.articles.store import articles
from newswinnow.jobs.job import Ending, JobState
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask


class Scoring(PipelineTask):
    kind = JobKind.SCORE
    batch = 16

    def prepare(self) -> None:
        self.engines.detector  # noqa: B018

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        with self.database.read() as connection:
            found = articles.load(connection, subjects)
        whole = [article for article in found if article.kind == PageKind.ARTICLE]
        partial = Verdict(Status.PARTIAL, self.engines.detector.version)
        judged = [
            *zip(whole, self.engines.detector.score([article.body for article in whole]), strict=True),
            *((article, partial) for article in found if article.kind != PageKind.ARTICLE),
        ]
        with self.database.write() as connection:
            articles.save_verdicts(connection, judged)
        deleted = set(subjects) - {article.id for article in found}
        return dict.fromkeys(deleted, Ending(JobState.SKIPPED, "The article was deleted."))
