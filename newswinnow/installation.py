"""One installation: its settings, its database and its index."""

from contextlib import AbstractContextManager

from newswinnow.errors import InvalidInput, require_extra
from newswinnow.search.finder import Finder
from newswinnow.search.index import Index
from newswinnow.search.sqlite.index import SqliteIndex
from newswinnow.settings import Settings, load_settings
from newswinnow.storage.database import Database, database_url
from newswinnow.storage.migrate import migrate


class Installation(AbstractContextManager["Installation"]):
    """Opens the database, which is made or migrated if need be. Safe to share between threads."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self.database = Database(database_url(self.settings))
        self.index = self._open_index()
        self.finder = Finder(self.database, self.index)
        migrate(self.database)

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def _open_index(self) -> Index:
        if self.settings.search_url:
            require_extra("cluster", "elasticsearch", "A search server")
            from newswinnow.search.elastic.index import ElasticIndex
            from newswinnow.search.elastic.server import Server

            return ElasticIndex(self.database, Server(self.settings), self.settings.search_index)
        if not self.database.is_sqlite:
            raise InvalidInput(
                "PostgreSQL needs a search server, since the built-in index is a part of SQLite: "
                "set NEWSWINNOW_SEARCH_URL."
            )
        return SqliteIndex(self.database)
