"""Every table, whichever module defines it."""

from newswinnow.storage import account_tables, desk_tables  # noqa: F401
from newswinnow.storage.tables import metadata

__all__ = ["metadata"]
