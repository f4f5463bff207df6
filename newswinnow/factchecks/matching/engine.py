"""The matcher with its two indexes, which it builds from the vectors in SQL and keeps in step with them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from detector.claims import Claim, ClaimIndex, MatchedText, Matcher, NewsText
from detector.errors import DetectorError, DeviceFailure
from newswinnow.errors import Unavailable
from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.matching.neighbours import ArticleNeighbours
from newswinnow.factchecks.matching.store import claim_vectors
from newswinnow.settings import Settings
from newswinnow.storage.database import Database
from newswinnow.storage.keys import address_key


class ComparedTexts(NamedTuple):
    """What matching found in some texts, and the serial of the newest claim that they met."""

    texts: list[MatchedText]
    serial: int


class MatchingEngine:
    """Safe to share between threads. A text's `url` is its `address_key`, so that any spelling is found."""

    def __init__(self, database: Database, matcher: Matcher) -> None:
        self.database, self._matcher = database, matcher
        self.neighbours = ArticleNeighbours(database)
        self._claims, self._serial = ClaimIndex(), 0
        self._turn = threading.Lock()

    def compare(self, texts: Sequence[NewsText]) -> ComparedTexts:
        with self._turn, _needing_models():
            self._read_claims()
            return ComparedTexts(self._matcher.match(texts, self._claims), self._serial)

    def encode(self, claims: Sequence[Claim]) -> list[bytes]:
        with _needing_models():
            return self._matcher.encode_claims(claims)

    def catch_up(self) -> None:
        """Read the new vectors now, so that the next lookup does not wait for them."""
        with self._turn:
            self._read_claims()
        self.neighbours.catch_up()

    def _read_claims(self) -> None:
        serial = self._serial
        with self.database.read() as connection:
            for batch in claim_vectors.written_since(connection, serial):
                usable = [(claim_of(each.factcheck), each.vector) for each in batch if each.vector]
                self._claims.remove(each.factcheck.id for each in batch if not each.vector)
                self._claims.add([claim for claim, _ in usable], [vector for _, vector in usable])
                serial = batch[-1].serial
        self._serial = serial


def claim_of(factcheck: StoredFactCheck) -> Claim:
    listed = tuple(map(address_key, factcheck.appearances))
    return Claim(
        factcheck.id, factcheck.claim, factcheck.title or "", factcheck.claimant or "", listed, factcheck.lang
    )


def load_engine(database: Database, settings: Settings) -> MatchingEngine:
    if not settings.matching:
        raise Unavailable("Matching is switched off by the setting NEWSWINNOW_MATCHING.")
    with _needing_models(fatal=()):  # A device with no room for these networks can still score.
        return MatchingEngine(database, Matcher.load(device=settings.device, encoders=settings.encoders))


@contextmanager
def _needing_models(fatal: tuple[type[DetectorError], ...] = (DeviceFailure,)) -> Iterator[None]:
    """Make jobs wait, rather than fail, while a model cannot be had. A `fatal` error ends the worker."""
    try:
        yield
    except fatal:
        raise
    except DetectorError as error:
        raise Unavailable(f"Matching waits for its encoder. {error}") from error
