"""Finding stored articles by their meaning."""

import threading
from collections import defaultdict
from collections.abc import Mapping

from detector.claims import Neighbour, VectorIndex
from newswinnow.factchecks.matching.store import article_vectors
from newswinnow.inputs import MAX_ID
from newswinnow.storage.database import Database

SHARD = 100_000  # articles, by id


class ArticleNeighbours:
    """The articles' vectors in shards, so that a search of recent ones costs no more as the archive grows."""

    def __init__(self, database: Database) -> None:
        self._database, self._serial = database, 0
        self._shards: dict[int, VectorIndex] = defaultdict(lambda: VectorIndex(self._stored))
        self._deleted: set[int] = set()
        self._turn = threading.Lock()

    def catch_up(self) -> None:
        """Take in the vectors that any worker has written since the last call."""
        with self._turn, self._database.read() as connection:
            latest = self._serial
            for rows in article_vectors.written_since(connection, self._serial):
                by_shard: dict[int, dict[int, bytes]] = defaultdict(dict)
                for article_id, vector, serial in rows:
                    by_shard[article_id // SHARD][article_id], latest = vector, max(latest, serial)
                for number, vectors in by_shard.items():
                    self._shards[number].add(list(vectors), list(vectors.values()))
            self._serial = latest

    def nearest(
        self, vector: bytes, count: int, least: float, first_id: int = 0, last_id: int = MAX_ID
    ) -> list[Neighbour]:
        """Return the nearest articles above the cosine `least`, in the shards that span the two ids."""
        found: list[Neighbour] = []
        with self._turn:
            for number, shard in self._shards.items():
                if first_id // SHARD <= number <= last_id // SHARD:
                    found += self._nearest_in(shard, vector, count, least)
        return sorted(found, key=lambda each: -each.similarity)[:count]

    def _nearest_in(self, shard: VectorIndex, vector: bytes, count: int, least: float) -> list[Neighbour]:
        while True:
            self._deleted.clear()
            found = shard.nearest(vector, count, least)
            if not self._deleted:
                return found
            shard.remove(self._deleted)  # they took the places of articles that exist

    def _stored(self, ids: list[int]) -> Mapping[int, bytes]:
        with self._database.read() as connection:
            found = article_vectors.load(connection, ids)
        self._deleted |= set(ids) - found.keys()
        return found
