"""Finding each new article's story."""

from collections import Counter
from collections.abc import Iterable, Sequence

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.storage.database import Connection
from newswinnow.stories import likeness
from newswinnow.stories.dating import dating_of
from newswinnow.stories.store import texts
from newswinnow.stories.store.texts import GroupedText

_CANDIDATES = 4  # texts that an article is compared with: those that share the most keys
_NEIGHBOURS = 5  # an outlet's latest articles, which show what it prints under everything
_TEXT_OF_ITS_OWN = 120  # shingles: more than a headline, a lead and a footer


class Grouping:
    """A batch of articles. Hashing is done here, before the caller takes the write lock.

    A key belongs to the first article that had it, so an article costs the same however many there are.
    """

    def __init__(self, batch: Iterable[StoredArticle]) -> None:
        # An edit stays in its story, and adds the keys by which its own reprints will find it.
        new = [article for article in batch if article.story_id is None or article.version > 1]
        self._texts = {
            each.id: GroupedText(each.id, each.source_id, each.story_id, each.published, each.body)
            for each in new
        }
        self._shingles = {article.id: likeness.shingles(article.body) for article in new}
        self._keys = {article_id: likeness.band_keys(found) for article_id, found in self._shingles.items()}
        self._stories: dict[int, int] = {}

    def place(self, connection: Connection, batch: Sequence[StoredArticle]) -> dict[int, int]:
        """Store the keys, and return the story of each article that had none."""
        candidates = self._candidates(connection, [article for article in batch if article.id in self._keys])
        if others := {other for near in candidates.values() for other in near}:
            self._remember(texts.current(connection, others))
        for article_id, near in candidates.items():
            grouped = (other for other in near if other in self._stories)
            overlaps = [(self._overlap(connection, article_id, other), other) for other in grouped]
            originals = (
                other
                for overlap, other in sorted(overlaps, reverse=True)
                if overlap >= likeness.ALIKE and _are_copies(self._texts[article_id], self._texts[other])
            )
            self._stories[article_id] = next(map(self._stories.__getitem__, originals), article_id)
        return {article_id: self._stories[article_id] for article_id in candidates}

    def _candidates(self, connection: Connection, batch: Sequence[StoredArticle]) -> dict[int, list[int]]:
        if not batch:
            return {}
        owners = texts.key_owners(connection, [key for article in batch for key in self._keys[article.id]])
        candidates: dict[int, list[int]] = {}
        claimed: dict[int, int] = {}
        for article in batch:
            keys = self._keys[article.id]
            if article.story_id is None:
                shared = Counter(owners[key] for key in keys if key in owners)
                candidates[article.id] = [other for other, _ in shared.most_common(_CANDIDATES)]
            free = dict.fromkeys((key for key in keys if key not in owners), article.id)
            claimed |= free
            owners |= free
        texts.add_keys(connection, claimed)
        return candidates

    def _overlap(self, connection: Connection, article_id: int, other: int) -> float:
        own, theirs = self._shingles[article_id], self._shingles[other]
        overlap = likeness.overlap(own, theirs)
        source_id = self._texts[other].source_id
        if overlap < likeness.ALIKE or self._texts[article_id].source_id != source_id:
            return overlap
        # Two pieces of one outlet may share only its teasers and notices. Then each has a text of its own,
        # or, if they are short, the outlet's other stories have what they share.
        if min(len(own - theirs), len(theirs - own)) >= _TEXT_OF_ITS_OWN:
            return 0
        neighbours = texts.latest_of_source(connection, source_id, article_id, _NEIGHBOURS)
        self._remember(neighbours)
        for neighbour in neighbours:
            if self._stories.get(neighbour.id) not in (None, self._stories[other]):
                own, theirs = own - self._shingles[neighbour.id], theirs - self._shingles[neighbour.id]
        return likeness.overlap(own, theirs)

    def _remember(self, found: Iterable[GroupedText]) -> None:
        for text in found:
            if text.story_id:
                self._stories[text.id] = text.story_id
            if text.id not in self._shingles:
                self._texts[text.id], self._shingles[text.id] = text, likeness.shingles(text.body)


def _are_copies(new: GroupedText, old: GroupedText) -> bool:
    """Return whether the later text reprints the earlier: by their dates, or else in crawl order."""
    new_date, old_date = dating_of(new.published), dating_of(old.published)
    is_original = new_date and old_date and new_date.latest < old_date.earliest
    return likeness.is_reprint(old.body, new.body) if is_original else likeness.is_reprint(new.body, old.body)
