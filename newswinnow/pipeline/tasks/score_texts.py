"""Scoring the texts that were sent to the API."""

from collections.abc import Callable
from dataclasses import asdict

from newswinnow.jobs.store.calls import Message
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.answering import AnsweringTask

_TEXTS_AT_ONCE = 8


class TextScoring(AnsweringTask):
    kind = JobKind.SCORE_TEXTS

    def prepare(self) -> None:
        self.engines.detector  # noqa: B018

    def answer(self, question: Message, is_awaited: Callable[[], bool]) -> Message:
        texts, verdicts = question["texts"], []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            if is_awaited():
                verdicts += self.engines.detector.score(texts[start : start + _TEXTS_AT_ONCE])
        return {"verdicts": [asdict(verdict) for verdict in verdicts]}
