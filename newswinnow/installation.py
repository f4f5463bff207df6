"""One installation: its settings, its database and its index."""

from contextlib import AbstractContextManager

from sqlalchemy import URL

from newswinnow.errors import InvalidInput, require_extra
from newswinnow.search.finder import Finder
from newswinnow.search.index import Index
from newswinnow.search.sqlite.index import SqliteIndex
from newswinnow.settings import Settings, load_settings
from newswinnow.storage.database import Database
from newswinnow.storage.migrate import migrate

DATABASE_FILE = "newswinnow.db"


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
            require_extra("cluster", "elastic_transport", "A search server")
            from newswinnow.search.elastic.index import ElasticIndex
            from newswinnow.search.elastic.server import Server

            return ElasticIndex(Server(self.settings), self.settings.search_index)
        if not self.database.is_sqlite:
            raise InvalidInput(
                "PostgreSQL needs a search server, since the built-in index is a part of SQLite: "
                "set NEWSWINNOW_SEARCH_URL."
            )
        return SqliteIndex(self.database)


def database_url(settings: Settings) -> str | URL:
    """The configured database, or else the one in the data folder, which only its owner can enter."""
    if settings.database_url:
        return settings.database_url
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"The data folder {settings.home} cannot be used: {error.strerror}.") from error
    return URL.create("sqlite", database=str(settings.home / DATABASE_FILE))
