"""The claims that texts are matched with, found by their words, their meaning and their appearances."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from detector.claims import words
from detector.claims.reading import ReadClaim, ReadText
from detector.claims.values import Claim, ClaimId
from detector.claims.vectors import VectorIndex, least_of

# Commoner terms are in too many claims to be worth looking up.
_LEAST_RARITY = 0.5
_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]*)([^#]*)", re.IGNORECASE)


class ClaimIndex:
    """Claims with their vectors, in memory. It may be changed between matchings, but not during one."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self._rows: dict[ClaimId, int] = {}
        self._held: dict[int, tuple[Claim, bytes]] = {}
        self._lengths = array("f")
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("I"))
        self._listing: dict[str, list[int]] = defaultdict(list)
        self._vectors = VectorIndex(lambda rows: {row: self._held[row][1] for row in rows})

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, claim: ClaimId) -> bool:
        return claim in self._rows

    def add(self, claims: Sequence[Claim], vectors: Sequence[bytes]) -> None:
        """Add claims with their vectors from `Matcher.encode_claims`, each in place of any with its id."""
        latest = {claim.id: (claim, vector) for claim, vector in zip(claims, vectors, strict=True)}
        new = dict(enumerate(latest.values(), len(self._lengths)))
        self._vectors.add(list(new), [vector for _, vector in new.values()])
        self._forget(latest)
        self._held |= new
        for row, (claim, _) in new.items():
            self._rows[claim.id] = row
            read = ReadClaim(claim)
            rare = {t: w for t, w in (read.title_weights | read.weights).items() if w >= _LEAST_RARITY}
            self._lengths.append(math.hypot(*rare.values()) or math.inf)
            for term in rare:
                self._postings[term].append(row)
            for address in claim.appearances:
                self._listing[_address_key(address)].append(row)
        self._compact()

    def remove(self, claims: Iterable[ClaimId]) -> None:
        """Remove the claims with these ids. Unknown ones are ignored."""
        self._forget(claims)
        self._compact()

    def by_words(self, text: ReadText, count: int) -> list[tuple[Claim, bytes]]:
        """Return the claims that share the most rare terms with a text, for their length."""
        shared = [term for term in text.places if term in self._postings]
        postings = [self._postings[term] for term in shared]
        weights = [words.rarity(term, text.language) * text.stress(term) for term in shared]
        sums = np.bincount(
            np.frombuffer(b"".join(postings), np.uint32),
            np.repeat(weights, [len(rows) for rows in postings]) if shared else None,
            minlength=len(self._lengths),
        )
        scores = sums / np.asarray(self._lengths)
        return [self._held[row] for row in least_of(-scores, count).tolist() if scores[row] > 0]

    def by_meaning(self, vector: bytes, count: int) -> list[tuple[Claim, bytes]]:
        """Return the claims whose vectors are nearest to this one."""
        return [self._held[neighbour.id] for neighbour in self._vectors.nearest(vector, count)]

    def by_address(self, url: str | None) -> list[tuple[Claim, bytes]]:
        """Return the claims that list this address among their appearances."""
        key = _address_key(url or "")
        return [self._held[row] for row in self._listing.get(key, []) if key and row in self._held]

    def _forget(self, claims: Iterable[ClaimId]) -> None:
        rows = [self._rows.pop(claim) for claim in claims if claim in self._rows]
        self._vectors.remove(rows)
        for row in rows:
            del self._held[row]
            self._lengths[row] = math.inf  # Its postings stay, and score nothing.

    def _compact(self) -> None:
        if len(self._lengths) > 2 * len(self):
            held = list(self._held.values())
            self._clear()
            self.add([claim for claim, _ in held], [vector for _, vector in held])


def _address_key(url: str) -> str:
    """Return an address without its scheme, `www.`, fragment and final slash."""
    page = url.strip().partition("#")[0]
    return _ADDRESS.sub(lambda found: found[1].lower() + found[2], page, 1).rstrip("/")
