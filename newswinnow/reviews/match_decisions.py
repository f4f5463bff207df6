"""An analyst confirms or rejects a match."""

from dataclasses import replace

from newswinnow.accounts.edits import Author, changed_since
from newswinnow.errors import NotFound, StaleWrite
from newswinnow.factchecks.matching.match import MatchDecision, StoredMatch
from newswinnow.factchecks.matching.store import matches
from newswinnow.inputs import is_id
from newswinnow.moments import ago
from newswinnow.reviews.upkeep import follow_matches
from newswinnow.storage.database import Connection, Database
from newswinnow.stories.store.stories import lock_stories


def decide(
    database: Database,
    article_id: int,
    factcheck_id: int,
    decision: MatchDecision | None,
    author: Author,
    whole_story: bool = False,
) -> StoredMatch:
    """Record the decision, or take it back with None, and return the match. The queue follows at once.

    For the `whole_story` it also goes to the other articles' matches with that claim, except those that a
    colleague has decided on.
    """
    assert author.user_id
    with database.write() as connection:
        lock_stories(connection)
        match = _require(connection, article_id, factcheck_id)
        if decision != match.decision:
            if newer := changed_since(author.seen, match.basis):
                raise StaleWrite(_what_changed(match, newer), newer)
            matches.decide(connection, (article_id, factcheck_id), decision, author.user_id)
        decided = replace(match, decision=decision)
        others = matches.decided_otherwise(connection, decided, author.user_id) if whole_story else []
        for other_id in others:
            matches.decide(connection, (other_id, factcheck_id), decision, author.user_id)
        follow_matches(connection, [article_id, *others])
        return _require(connection, article_id, factcheck_id)


def count_decided_otherwise(database: Database, match: StoredMatch, user_id: int) -> int:
    """Return how many more articles the user would reach by deciding for the whole story."""
    with database.read() as connection:
        return len(matches.decided_otherwise(connection, match, user_id))


def _require(connection: Connection, article_id: int, factcheck_id: int) -> StoredMatch:
    for match in matches.of_articles(connection, [article_id]) if is_id(article_id) else ():
        if match.factcheck.id == factcheck_id:
            return match
    raise NotFound(f"Article {article_id} has no match with fact-check {factcheck_id}.")


def _what_changed(match: StoredMatch, newer: dict[str, object]) -> str:
    if "decision" not in newer:
        return f"The {'claim' if 'claim' in newer else 'passage'} has changed since you read it."
    if not match.decided_at:
        return "Someone has taken back the decision on this match."
    verb = "rejected" if match.decision is MatchDecision.REJECTED else "confirmed"
    return f"{match.decided_by} {verb} this match {ago(match.decided_at)}."
