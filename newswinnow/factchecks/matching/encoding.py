"""Giving fact-checks their vectors."""

from collections.abc import Callable, Collection

from detector.claims import VECTORS
from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.matching.engine import MatchingEngine, claim_of
from newswinnow.factchecks.matching.store import claim_vectors
from newswinnow.factchecks.matching.store.claim_vectors import EncodedClaim
from newswinnow.storage.database import Database
from newswinnow.storage.keys import digest

CLAIMS_AT_ONCE = 128


def encode(
    database: Database, engine: Callable[[], MatchingEngine], ids: Collection[int]
) -> list[EncodedClaim]:
    """Bring the fact-checks' vectors up to date, and return the claims whose vectors were so already.

    The engine is asked for only if there is something to encode.
    """
    with database.read() as connection:
        stored = claim_vectors.load(connection, ids)
    current = [each for each in stored if each.fingerprint == _fingerprint(each.factcheck)]
    changed = [each.factcheck for each in stored if each.fingerprint != _fingerprint(each.factcheck)]
    claims = [claim_of(factcheck) for factcheck in changed if not factcheck.withdrawn]
    encoded = engine().encode(claims) if claims else []
    vectors = {claim.id: vector for claim, vector in zip(claims, encoded, strict=True)}
    with database.write() as connection:
        claim_vectors.save(connection, [(each, _fingerprint(each), vectors.get(each.id)) for each in changed])
        claim_vectors.note_unchanged(connection, [each.factcheck for each in current])
    return current


def _fingerprint(factcheck: StoredFactCheck) -> str:
    return digest(VECTORS, "withdrawn" if factcheck.withdrawn else repr(claim_of(factcheck)))
