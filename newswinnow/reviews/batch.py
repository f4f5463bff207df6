"""Writing the actions that one user makes at once, which one undo takes back."""

from typing import Any

from newswinnow.moments import now
from newswinnow.reviews.history import ActionKind
from newswinnow.reviews.store import action_log
from newswinnow.storage.database import Connection


class ActionBatch:
    def __init__(self, connection: Connection, user_id: int) -> None:
        self.connection, self._user_id = connection, user_id
        self.ids: list[int] = []

    def log(self, kind: ActionKind, article_id: int, **values: Any) -> None:
        """Record an action on an article as it now is, in its story, unless `values` say otherwise."""
        row = {"kind": kind, "user_id": self._user_id, "at": now(), "batch_id": next(iter(self.ids), None)}
        self.ids.append(action_log.add(self.connection, article_id, row | values))
