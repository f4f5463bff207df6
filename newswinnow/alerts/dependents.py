"""What depends on a user, to be told before they are disabled or lose a role."""

from newswinnow.accounts.users import User
from newswinnow.alerts.store import search_records
from newswinnow.storage.database import Database


def consequences(database: Database, before: User, after: User) -> list[str]:
    """Return a sentence for each thing that a change to a user takes from the rest of the desk."""
    with database.read() as connection:
        owned = [each.name for each in search_records.every(connection) if each.owner.id == before.id]
    told = []
    if owned and after.disabled and not before.disabled:
        told.append(f"The feeds of their saved searches stop, though the alerts go on: {', '.join(owned)}.")
    return told
