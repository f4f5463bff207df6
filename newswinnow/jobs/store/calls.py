"""Questions that wait for a worker, and then their answers."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.tables import calls

Message = dict[str, Any]  # a question or an answer, as JSON


def add(connection: Connection, event: Event, question: Message) -> int:
    added = insert(calls).values(sent_at=now(), question=question)
    call_id = connection.execute(added.returning(calls.c.id)).scalar_one()
    announce(connection, event, [call_id])
    return call_id


def question(connection: Connection, call_id: int) -> Message | None:
    return connection.scalar(select(calls.c.question).where(calls.c.id == call_id))


def is_awaited(connection: Connection, call_id: int) -> bool:
    return connection.scalar(select(calls.c.id).where(calls.c.id == call_id)) is not None


def save_answer(connection: Connection, call_id: int, answer: Message) -> None:
    connection.execute(update(calls).where(calls.c.id == call_id).values(answer=answer))


def answer(connection: Connection, call_id: int) -> Message | None:
    return connection.scalar(select(calls.c.answer).where(calls.c.id == call_id))


def remove(connection: Connection, call_id: int) -> None:
    connection.execute(delete(calls).where(calls.c.id == call_id))


def forget(connection: Connection, before: datetime) -> None:
    connection.execute(delete(calls).where(calls.c.sent_at < before))
