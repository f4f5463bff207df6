"""One person's decision on one story, whatever has been done to it meanwhile."""

from newswinnow.accounts.edits import Author
from newswinnow.reviews.actions import Decision, decide


def record_review(database, article_id, user_id, label, note="", version=None):
    return decide(database, [article_id], Author(user_id), Decision(label, note=note, version=version))[0]


def assign_story(database, article_id, user_id, assignee_id):
    return decide(database, [article_id], Author(user_id), Decision(assignee_id=assignee_id))[0]
