"""Scoring the texts that were sent to the API."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from newswinnow.articles.store import text_batches
from newswinnow.jobs.job import Ending
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask

_TEXTS_AT_ONCE = 8  # between them, the job looks whether its request has given up


class TextScoring(PipelineTask):
    kind = JobKind.SCORE_TEXTS

    def prepare(self) -> None:
        self.engines.detector  # noqa: B018

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        with self.database.read() as connection:
            batches = text_batches.texts(connection, subjects)
        for batch_id, texts in batches.items():
            verdicts: list[dict[str, Any]] = []
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                if self._is_awaited(batch_id):
                    verdicts += map(
                        asdict, self.engines.detector.score(texts[start : start + _TEXTS_AT_ONCE])
                    )
            with self.database.write() as connection:
                text_batches.answer(connection, batch_id, verdicts)
        return {}

    def _is_awaited(self, batch_id: int) -> bool:
        with self.database.read() as connection:
            return text_batches.is_awaited(connection, batch_id)
