"""Matching stored articles with the fact-checks, and finding their rewrites and translations."""

from collections.abc import Sequence
from dataclasses import dataclass

from detector.claims import ALIKE, MatchedText, Neighbour, NewsText
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.factchecks.matching.engine import MatchingEngine
from newswinnow.factchecks.matching.match import StoredMatch
from newswinnow.factchecks.matching.neighbours import SHARD
from newswinnow.factchecks.matching.store import addresses, article_vectors, matches, related
from newswinnow.factchecks.matching.store.related import Mention
from newswinnow.jobs.job import Priority
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import Connection, Database
from newswinnow.storage.keys import address_key

SUGGESTIONS = 5
_NEAREST = 50  # of which many may be reprints
_WITHIN = 3 * SHARD  # articles stored before or after


@dataclass(frozen=True, slots=True)
class Suggestion:
    article: Mention
    similarity: float


def match_articles(engine: MatchingEngine, ids: Sequence[int]) -> None:
    """Store the articles' matches, their vectors and the other stories that say the same."""
    with engine.database.read() as connection:
        found = articles.load(connection, ids)
        listed, matched_before = addresses.listed_keys(connection, ids), article_vectors.load(connection, ids)
    texts = [
        NewsText(each.body, each.title or "", listed.get(each.id) or address_key(each.url), each.language)
        for each in found
    ]
    results, serial = engine.compare(texts)
    with engine.database.write() as connection:
        still = related.stories_of(connection, ids)
        done = [
            (article, result) for article, result in zip(found, results, strict=True) if article.id in still
        ]
        if not done:
            return
        article_vectors.save(connection, [(article, result.vector) for article, result in done], serial)
        new = matches.replace(connection, [(article, result.matches) for article, result in done])
        fruitful = {factcheck_id for article_id, factcheck_id in new if article_id in matched_before}
        announce(connection, Event.LOOK_BACK_MATCHED, fruitful, Priority.LOOK_BACK)
    _note_similar(engine, done)


def matches_of(database: Database, article_id: int) -> list[StoredMatch]:
    """Return an article's matches: those that repeat a debunked claim, and then the others, best first."""
    with database.read() as connection:
        return sorted(matches.of_articles(connection, [article_id]), key=lambda match: not match.debunked)


def suggestions(database: Database, story_id: int | None) -> list[Suggestion]:
    """Return an article of each other story that says much the same, nearest first."""
    if story_id is None:
        return []
    with database.read() as connection:
        near = _one_for_each_story(
            connection, related.similar_to_story(connection, story_id, _NEAREST), story_id
        )
        shown = {each.id: each for each in related.mentions(connection, [each.id for each in near])}
    return [Suggestion(shown[each.id], each.similarity) for each in near if each.id in shown]


def _note_similar(engine: MatchingEngine, done: Sequence[tuple[StoredArticle, MatchedText]]) -> None:
    """Search only after the vectors are committed, so that of two made at once, one finds the other."""
    engine.neighbours.catch_up()
    near = {
        article.id: engine.neighbours.nearest(
            result.vector, _NEAREST, ALIKE, article.id - _WITHIN, article.id + _WITHIN
        )
        for article, result in done
    }
    with engine.database.write() as connection:
        stories = related.stories_of(connection, near)
        related.save_similar(
            connection, {each: _one_for_each_story(connection, near[each], stories[each]) for each in stories}
        )


def _one_for_each_story(connection: Connection, near: Sequence[Neighbour], own_story: int) -> list[Neighbour]:
    stories = related.stories_of(connection, [each.id for each in near])
    nearest: dict[int, Neighbour] = {}
    for each in near:
        nearest.setdefault(stories.get(each.id, own_story), each)
    nearest.pop(own_story, None)
    return list(nearest.values())[:SUGGESTIONS]
