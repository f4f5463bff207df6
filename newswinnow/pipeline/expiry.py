"""Deleting the articles that are older than `retention`."""

from datetime import datetime

from newswinnow.articles.store import retention
from newswinnow.installation import Installation
from newswinnow.moments import day_of
from newswinnow.reports.store import counts
from newswinnow.sources.store import links
from newswinnow.storage.clock import trusted_now


class ArticleExpiry:
    """Each call deletes a batch. Their links stay, so that none is fetched again.

    The old articles that the desk keeps pile up for years, so they are passed over. Once a day it looks
    among them again, for those that came from an archive or are kept no longer.
    """

    def __init__(self, installation: Installation) -> None:
        self._settings, self._database = installation.settings, installation.database
        self._done_until: datetime | None = None

    def __call__(self) -> None:
        if not self._settings.retention:
            return
        with self._database.read() as connection:
            before = trusted_now(connection) - self._settings.retention
            if self._done_until and day_of(self._done_until) != day_of(before):
                self._done_until = None
            expired = retention.expired(connection, before, self._done_until)
        if expired:
            with self._database.write() as connection:
                links.stop_rereading(connection, expired)
                retention.delete_articles(connection, expired)
                counts.recount(connection, expired)
        if len(expired) < retention.BATCH:
            self._done_until = before
