"""What can be done to many sources at once."""

from collections.abc import Sequence
from enum import StrEnum

from newswinnow.sources import lists, manage
from newswinnow.storage.database import Database

_CHUNK = 5000  # a statement takes only so many parameters


class BulkAction(StrEnum):
    CRAWL = "crawl"
    PAUSE = "pause"
    RESUME = "resume"
    MOVE = "move"
    REMOVE = "remove"


def apply(
    database: Database, action: BulkAction, source_ids: Sequence[int], list_id: int | None = None
) -> None:
    for start in range(0, len(source_ids), _CHUNK):
        ids = source_ids[start : start + _CHUNK]
        match action:
            case BulkAction.CRAWL:
                manage.crawl_now(database, ids)
            case BulkAction.PAUSE | BulkAction.RESUME:
                manage.pause(database, ids, action is BulkAction.PAUSE)
            case BulkAction.MOVE:
                lists.move(database, ids, list_id)
            case BulkAction.REMOVE:
                manage.remove(database, ids)
