"""The reason to look at an article that repeats a debunked claim."""

from collections.abc import Collection

from newswinnow.articles.store.keeping import keep
from newswinnow.factchecks.matching.match import StoredMatch
from newswinnow.factchecks.matching.store import matches
from newswinnow.reviews.triggers import Trigger, TriggerKind
from newswinnow.storage.database import Connection


def settle_matches(connection: Connection, article_ids: Collection[int]) -> list[Trigger]:
    """Settle the articles' matches, keep the matched ones as evidence, and return their triggers."""
    standing = [match for match in matches.settle(connection, article_ids) if match.stance]
    keep(connection, {match.article_id for match in standing})
    strongest = {match.article_id: match for match in sorted(standing, key=_strength) if match.debunked}
    return [
        Trigger(TriggerKind.DEBUNKED, match.article_id, match.version, _strength(match), match.words)
        for match in strongest.values()
    ]


def _strength(match: StoredMatch) -> float:
    return 1.0 if match.decision else match.score
