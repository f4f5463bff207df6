"""Scoring the texts that were sent to the API."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from newswinnow.articles.store import text_batches
from newswinnow.jobs.job import Ending
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask


class TextScoring(PipelineTask):
    kind = JobKind.SCORE_TEXTS

    def prepare(self) -> None:
        self.engines.detector  # noqa: B018

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        with self.database.read() as connection:
            batches = text_batches.texts(connection, subjects)
        for batch_id, texts in batches.items():
            verdicts = [asdict(verdict) for verdict in self.engines.detector.score(texts)]
            with self.database.write() as connection:
                text_batches.answer(connection, batch_id, verdicts)
        return {}
