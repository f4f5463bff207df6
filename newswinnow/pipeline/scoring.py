"""Giving stored articles their verdicts."""

from collections.abc import Mapping, Sequence

from detector import Status, Verdict
from harvester.article import Kind as PageKind
from newswinnow.pipeline.task import Task
from newswinnow.storage import articles
from newswinnow.storage.jobs import Ending, Kind, State


class Scoring(Task):
    kind = Kind.SCORE
    batch = 16

    def prepare(self) -> None:
        self.tools.detector  # noqa: B018

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        with self.database.read() as connection:
            found = articles.load(connection, subjects)
        whole = [article for article in found if article.kind == PageKind.ARTICLE]
        partial = Verdict(Status.PARTIAL, self.tools.detector.version)
        judged = [
            *zip(whole, self.tools.detector.score([article.body for article in whole]), strict=True),
            *((article, partial) for article in found if article.kind != PageKind.ARTICLE),
        ]
        with self.database.write() as connection:
            articles.save_verdicts(connection, judged)
        deleted = set(subjects) - {article.id for article in found}
        return dict.fromkeys(deleted, Ending(State.SKIPPED, "The article was deleted."))
