"""The tasks whose asker waits for the answer."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from newswinnow.errors import Unavailable
from newswinnow.jobs.calls import UNAVAILABLE
from newswinnow.jobs.job import Ending
from newswinnow.jobs.store import calls
from newswinnow.jobs.store.calls import Message
from newswinnow.pipeline.tasks.base import PipelineTask


class AnsweringTask(PipelineTask):
    @abstractmethod
    def answer(self, question: Message, is_awaited: Callable[[], bool]) -> Message:
        """Return the answer. Long work asks `is_awaited` between its steps, and stops once that is false."""

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        (call_id,) = subjects
        with self.database.read() as connection:
            question = calls.question(connection, call_id)
        if question is not None:
            try:
                answer = self.answer(question, partial(self._is_awaited, call_id))
            except Unavailable as error:  # the asker is told at once, rather than left to wait
                answer = {UNAVAILABLE: str(error)}
            with self.database.write() as connection:
                calls.save_answer(connection, call_id, answer)
        return {}

    def _is_awaited(self, call_id: int) -> bool:
        with self.database.read() as connection:
            return calls.is_awaited(connection, call_id)
