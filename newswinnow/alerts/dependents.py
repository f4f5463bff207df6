"""What depends on a user, to be told before they are disabled or lose a role."""

from newswinnow.accounts import users
from newswinnow.accounts.users import User
from newswinnow.alerts import searches
from newswinnow.reviews.queues import queue
from newswinnow.storage.database import Database


def consequences(database: Database, before: User, after: User) -> list[str]:
    """Return a sentence for each thing that a change to a user takes from the rest of the desk."""
    saved, told = searches.every(database), []
    if before.can_review and not after.can_review:
        if assigned := queue.assigned_to(database, before.id):
            told.append(f"The stories assigned to them ({assigned:,}) return to everyone.")
        others = {user.id for user in users.reviewers(database)} - {before.id}
        theirs = [each for each in saved if before.id in each.member_ids]
        if deserted := [each.name for each in theirs if others.isdisjoint(each.member_ids)]:
            told.append(f"Nobody else works these beats: {', '.join(deserted)}.")
    owned = [each.name for each in saved if each.owner.id == before.id]
    if owned and after.disabled and not before.disabled:
        told.append(f"The feeds of their saved searches stop, though the alerts go on: {', '.join(owned)}.")
    return told
