"""An analyst's round through a queue: handing out one story after another, so that two never meet."""

from contextlib import suppress

from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.reviews.queues.scope import QueueScope
from newswinnow.reviews.queues.search_window import window_of
from newswinnow.reviews.queues.walk import QueueCursor, QueueStep, walk
from newswinnow.reviews.store import openings
from newswinnow.storage.database import Database
from newswinnow.stories.store import stories


def hand_out(
    installation: Installation, user_id: int, scope: QueueScope, cursor: str | None
) -> QueueStep | None:
    """Give the user the next story that nobody else has open or is assigned to, or None at the end."""
    at = QueueCursor.read(cursor)
    while True:
        window = window_of(installation, scope, at.after, at.until)
        with installation.database.write() as connection:
            stories.lock_stories(connection)
            taken = {each.story_id for each in openings.current(connection) if each.user.id != user_id}
            if step := next(walk(connection, scope, window, at, user_id, taken), None):
                openings.record(connection, user_id, step.entry.article_id)
                if step.is_random:
                    stories.mark_sampled(connection, [step.entry.place.story_id])
                return step
            if not window.end:
                openings.forget(connection, user_id)
                return None
        at = QueueCursor(after=window.end)


def note_opening(database: Database, user_id: int, article_id: int) -> None:
    """Show others that the user has the article's story open, and no longer the one before."""
    with suppress(Unavailable), database.write() as connection:  # a full disk must not stop the reading
        if stories.story_ids_of(connection, [article_id]):
            openings.record(connection, user_id, article_id)
