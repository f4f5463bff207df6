"""The database, for the commands that need nothing else of an installation."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newswinnow.storage.database import Database


def open_database() -> "Database":
    from newswinnow.installation import Installation

    return Installation().database
