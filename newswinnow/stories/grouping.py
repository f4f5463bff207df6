"""Finding each new article's story."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, Connection, Executable, bindparam, select

from newswinnow.articles.store.articles import StoredArticle, is_current
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.tables import articles, bands, versions
from newswinnow.stories import likeness

_CANDIDATES = 4  # texts that an article is compared with: those that share the most keys
_NEIGHBOURS = 5  # an outlet's latest articles, which show what it prints under everything
_TEXT_OF_ITS_OWN = 120  # runs of words: more than a headline, a lead and a footer

_TEXTS = select(*articles.c["id", "source_id", "story_id"], versions.c.body).join(
    versions, is_current(versions)
)
_OWNERS = select(bands).where(bands.c.key.in_(bindparam("keys", expanding=True)))


def _in_one_statement(insert: Upsert) -> Executable:
    """With RETURNING, SQLAlchemy sends many rows as one statement, which is quicker on PostgreSQL."""
    return insert.on_conflict_do_nothing().returning(bands.c.key)


class Grouping:
    """A batch of articles. Hashing is done here, before the caller takes the write lock.

    A key belongs to the first article that had it, so an article costs the same however many there are.
    """

    def __init__(self, batch: Iterable[StoredArticle]) -> None:
        # An edit stays in its story, and adds the keys by which its own reprints will find it.
        new = [article for article in batch if article.story_id is None or article.version > 1]
        self._shingles = {article.id: likeness.shingles(article.body) for article in new}
        self._keys = {article_id: likeness.band_keys(found) for article_id, found in self._shingles.items()}
        self._sources = {article.id: article.source_id for article in new}
        self._stories: dict[int, int] = {}

    def place(self, connection: Connection, batch: Sequence[StoredArticle]) -> dict[int, int]:
        """Store the keys, and return the story of each article that had none."""
        candidates = self._candidates(connection, [article for article in batch if article.id in self._keys])
        if others := {other for near in candidates.values() for other in near}:
            self._read(connection, articles.c.id.in_(others))
        for article_id, near in candidates.items():
            overlaps = [
                (self._overlap(connection, article_id, other), self._stories[other])
                for other in near
                if other in self._stories
            ]
            best, story_id = max(overlaps, default=(0, article_id))
            self._stories[article_id] = story_id if best >= likeness.ALIKE else article_id
        return {article_id: self._stories[article_id] for article_id in candidates}

    def _candidates(self, connection: Connection, batch: Sequence[StoredArticle]) -> dict[int, list[int]]:
        if not batch:
            return {}
        wanted = [key for article in batch for key in self._keys[article.id]]
        owners: dict[int, int] = dict(connection.execute(_OWNERS, {"keys": wanted}).all())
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
            connection.execute(upsert(connection, bands, _in_one_statement), rows)
        return candidates

    def _overlap(self, connection: Connection, article_id: int, other: int) -> float:
        own, theirs = self._shingles[article_id], self._shingles[other]
        overlap = likeness.overlap(own, theirs)
        if overlap < likeness.ALIKE or self._sources[article_id] != self._sources[other]:
            return overlap
        # Two pieces of one outlet may share only its teasers and notices. Then each has a text of its own,
        # or, if they are short, the outlet's other stories have what they share.
        if min(len(own - theirs), len(theirs - own)) >= _TEXT_OF_ITS_OWN:
            return 0
        earlier = (articles.c.source_id == self._sources[other]) & (articles.c.id < article_id)
        latest = select(articles.c.id).where(earlier).order_by(articles.c.seen.desc()).limit(_NEIGHBOURS)
        for neighbour in self._read(connection, articles.c.id.in_(latest)):
            if self._stories.get(neighbour) not in (None, self._stories[other]):
                own, theirs = own - self._shingles[neighbour], theirs - self._shingles[neighbour]
        return likeness.overlap(own, theirs)

    def _read(self, connection: Connection, which: ColumnElement[bool]) -> list[int]:
        rows = connection.execute(_TEXTS.where(which)).all()
        for row in rows:
            self._sources[row.id] = row.source_id
            if row.story_id:
                self._stories[row.id] = row.story_id
            if row.id not in self._shingles:
                self._shingles[row.id] = likeness.shingles(row.body)
        return [row.id for row in rows]
