"""Choosing the stored articles that new claims may concern. They are then matched again, like any article.

Matching an article costs a hundred times what a search does, so each claim picks its few likeliest. While
those turn out to match, the claim looks back again, and deeper.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import combinations

from detector.claims import NEAR_CLAIM, key_words
from newswinnow.factchecks.factcheck import Provenance
from newswinnow.factchecks.matching.engine import MatchingEngine, claim_of
from newswinnow.factchecks.matching.match import LOOK_BACK
from newswinnow.factchecks.matching.store import addresses, article_vectors, matches, serials
from newswinnow.factchecks.matching.store.claim_vectors import EncodedClaim
from newswinnow.factchecks.matching.word_queries import having
from newswinnow.jobs.job import Priority
from newswinnow.jobs.store import backlog
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.search.index import Index, Order
from newswinnow.search.query import And, Or, Range

# Up to this many articles are all matched again, or this many for each waiting claim, whose picks would reach
# most of them anyway.
FEW_ARTICLES, _ARTICLES_A_CLAIM = 200, 2
FIRST_DEPTH, _DEPTH_A_MATCH, _DEEPEST = 10, 3, 5000
_KEY_WORDS, _WORDS_SHARED = 5, 3


def look_back(engine: MatchingEngine, index: Index, claims: Sequence[EncodedClaim]) -> None:
    """Queue the articles that may match the claims and have not been compared with them."""
    database, since = engine.database, now() - LOOK_BACK
    ids, newest = [each.factcheck.id for each in claims], max(each.serial for each in claims)
    with database.write() as connection:
        serials.note_look_back(connection, newest)
    picked: dict[int, list[int]] = defaultdict(list)
    with database.read() as connection:
        for article_id, factcheck_id in (
            *matches.articles_of(connection, ids),
            *addresses.listed_articles(connection, ids),
        ):
            picked[factcheck_id].append(article_id)
        few = max(FEW_ARTICLES, _ARTICLES_A_CLAIM * backlog.unfinished(connection, JobKind.FACTCHECK, now()))
        recent = article_vectors.not_compared(connection, newest, since, few + 1)
    all_again = len(recent) <= few
    for claim in claims:
        if not all_again or _priority(claim) < Priority.BACKGROUND:
            own = picked[claim.factcheck.id]
            depth = min(FIRST_DEPTH + _DEPTH_A_MATCH * len(own), _DEEPEST)
            own += likeliest(engine, index, claim, since, depth)
    with database.write() as connection:
        serials.take(connection)  # whose lock keeps this from crossing a worker that saves the same articles
        article_vectors.match_again(connection, recent if all_again else [], newest)
        for claim in claims:
            article_vectors.match_again(
                connection, picked[claim.factcheck.id], claim.serial, _priority(claim)
            )


def likeliest(
    engine: MatchingEngine, index: Index, claim: EncodedClaim, since: datetime, depth: int
) -> list[int]:
    """Return up to `depth` articles by the claim's meaning, and as many by its words."""
    assert claim.vector
    with engine.database.read() as connection:
        first_id = article_vectors.first_since(connection, since) or 0
    near = [each.id for each in engine.neighbours.nearest(claim.vector, depth, NEAR_CLAIM, first_id)]
    with engine.database.read() as connection:
        found = list(article_vectors.seen_since(connection, near, since))
    # The vector stands for an article's opening, so a claim further down is found by its words alone.
    if rarest := key_words(claim_of(claim.factcheck))[:_KEY_WORDS]:
        some = Or(tuple(map(having, combinations(rarest, min(_WORDS_SHARED, len(rarest))))))
        query = And((some, Range("seen", since.timestamp(), None)))
        found += [hit.id for hit in index.find(query, Order.RELEVANCE, depth)]
    return found


def _priority(claim: EncodedClaim) -> Priority:
    """An import's articles can take hours, so those of the desk's and the checkers' new claims go first."""
    return Priority.BACKGROUND if claim.factcheck.provenance is Provenance.IMPORT else Priority.LOOK_BACK
