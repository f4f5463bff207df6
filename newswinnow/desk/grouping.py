"""Finding each new article's story."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, select

from newswinnow.desk import likeness
from newswinnow.desk.likeness import Shingles
from newswinnow.storage.articles import StoredArticle, is_current
from newswinnow.storage.database import upsert
from newswinnow.storage.desk_tables import bands
from newswinnow.storage.tables import articles, versions

_CANDIDATES = 4  # texts that an article is compared with: those that share the most keys


class Grouping:
    """A batch of articles. Hashing is done here, before the caller takes the write lock.

    A key belongs to the first article that had it, so an article costs the same however many there are.
    """

    def __init__(self, batch: Iterable[StoredArticle]) -> None:
        # An edit stays in its story, and adds the keys by which its own reprints will find it.
        new = [article for article in batch if article.story_id is None or article.version > 1]
        self._shingles: dict[int, Shingles] = {each.id: likeness.shingles(each.body) for each in new}
        self._keys = {article_id: likeness.band_keys(found) for article_id, found in self._shingles.items()}

    def place(self, connection: Connection, batch: Sequence[StoredArticle]) -> dict[int, int]:
        """Store the keys, and return the story of each article that had none."""
        batch = [article for article in batch if article.id in self._keys]
        wanted = [key for article in batch for key in self._keys[article.id]]
        owners = dict(connection.execute(select(bands).where(bands.c.key.in_(wanted))).all())
        candidates, rows = {}, []
        for article in batch:
            keys = self._keys[article.id]
            if article.story_id is None:
                shared = Counter(owners[key] for key in keys if key in owners)
                candidates[article.id] = [other for other, _ in shared.most_common(_CANDIDATES)]
            free = dict.fromkeys((key for key in keys if key not in owners), article.id)
            rows += [{"key": key, "article_id": article.id} for key in free]
            owners |= free
        if rows:
            connection.execute(upsert(connection, bands), rows)
        return self._compare(connection, candidates)

    def _compare(self, connection: Connection, candidates: Mapping[int, list[int]]) -> dict[int, int]:
        others = {other for each in candidates.values() for other in each} - candidates.keys()
        texts = select(articles.c.id, articles.c.story_id, versions.c.body).join(
            versions, is_current(versions)
        )
        story_of = {}
        for other, story_id, body in connection.execute(texts.where(articles.c.id.in_(others))):
            story_of[other], self._shingles[other] = story_id, likeness.shingles(body)
        for article_id, near in candidates.items():
            own = self._shingles[article_id]
            overlaps = [
                (likeness.overlap(own, self._shingles[each]), each) for each in near if each in story_of
            ]
            best, closest = max(overlaps, default=(0, article_id))
            story_of[article_id] = story_of[closest] if best >= likeness.ALIKE else article_id
        return {article_id: story_of[article_id] for article_id in candidates}
