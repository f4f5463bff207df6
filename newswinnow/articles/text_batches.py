"""Scoring texts for a process that has no model."""

from collections.abc import Sequence
from typing import Any

from newswinnow.errors import Unavailable
from newswinnow.jobs.calls import call, workers_of
from newswinnow.jobs.roles import Queue
from newswinnow.pipeline.events import Event
from newswinnow.storage.database import Database

MAX_TEXTS = 64
MAX_CHARACTERS = 100_000


def score_texts(database: Database, texts: Sequence[str]) -> list[dict[str, Any]]:
    """Return a verdict for each text, and keep nothing. Raise `Unavailable` if no worker answers."""
    present = workers_of(database, Queue.DETECT)
    if present and all(process.problem and not process.model for process in present):
        raise Unavailable(f"The detect worker has no model. {present[0].problem}")
    return call(database, Queue.DETECT, Event.TEXTS_SENT, {"texts": list(texts)})["verdicts"]
