"""One installation: its settings, its database and its index."""

from contextlib import AbstractContextManager

from sqlalchemy import URL

from newswinnow.errors import InvalidInput
from newswinnow.search.finder import Finder
from newswinnow.search.index import Index
from newswinnow.search.sqlite import SqliteIndex
from newswinnow.settings import Settings, load_settings
from newswinnow.storage.database import Database
from newswinnow.storage.migrate import migrate

DATABASE_FILE = "newswinnow.db"


class Installation(AbstractContextManager["Installation"]):
    """Opens the database, which is made or migrated if need be. Safe to share between threads."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self.database = Database(self.settings.database_url or self._default_database())
        self.index = self._open_index()
        self.finder = Finder(self.database, self.index)
        migrate(self.database)

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def _default_database(self) -> URL:
        home = self.settings.home
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (home / DATABASE_FILE).exists():
                (home / DATABASE_FILE).touch(mode=0o600)
        except OSError as error:
            raise InvalidInput(f"The data folder {home} cannot be used: {error.strerror}.") from error
        return URL.create("sqlite", database=str(home / DATABASE_FILE))

    def _open_index(self) -> Index:
        if not self.database.is_sqlite:
            raise InvalidInput(
                "PostgreSQL needs a search server, since the built-in index is a part of SQLite: "
                "set NEWSWINNOW_SEARCH_URL."
            )
        return SqliteIndex(self.database)
