"""Texts that wait for a detect worker, and then their verdicts."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.tables import text_batches


def add(connection: Connection, texts: Sequence[str]) -> int:
    added = insert(text_batches).values(sent_at=now(), texts=list(texts))
    batch_id = connection.execute(added.returning(text_batches.c.id)).scalar_one()
    announce(connection, Event.TEXTS_SENT, [batch_id])
    return batch_id


def texts(connection: Connection, ids: Collection[int]) -> dict[int, list[str]]:
    query = select(text_batches.c.id, text_batches.c.texts).where(text_batches.c.id.in_(ids))
    return dict(connection.execute(query).all())


def is_awaited(connection: Connection, batch_id: int) -> bool:
    return connection.scalar(select(text_batches.c.id).where(text_batches.c.id == batch_id)) is not None


def answer(connection: Connection, batch_id: int, verdicts: list[dict[str, Any]]) -> None:
    connection.execute(update(text_batches).where(text_batches.c.id == batch_id).values(verdicts=verdicts))


def verdicts(connection: Connection, batch_id: int) -> list[dict[str, Any]] | None:
    return connection.scalar(select(text_batches.c.verdicts).where(text_batches.c.id == batch_id))


def remove(connection: Connection, batch_id: int) -> None:
    connection.execute(delete(text_batches).where(text_batches.c.id == batch_id))


def forget(connection: Connection, before: datetime) -> None:
    connection.execute(delete(text_batches).where(text_batches.c.sent_at < before))
