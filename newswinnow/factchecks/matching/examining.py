"""The detect worker's part of a lookup: a text's matches, and the stored articles like it."""

from dataclasses import asdict

from detector.claims import ALIKE, NEAR_CLAIM, Claim, NewsText, key_words, similarity
from detector.text.words import words
from newswinnow.factchecks.matching.engine import MatchingEngine
from newswinnow.factchecks.matching.store import article_vectors
from newswinnow.factchecks.matching.word_queries import having
from newswinnow.jobs.store.calls import Message
from newswinnow.search.index import Index, Order

_NEAREST = 200
_QUOTED = range(6, 60)  # words: fewer are a common phrase, and more are found by their meaning
_KEY_WORDS = 4


def examine(engine: MatchingEngine, index: Index, text: NewsText) -> Message:
    [found], _ = engine.compare([text])
    engine.neighbours.catch_up()
    similar = {each.id for each in engine.neighbours.nearest(found.vector, _NEAREST, ALIKE)}
    if len(words(text.body)) in _QUOTED:
        similar |= _by_words(engine, index, text, found.vector)
    return {"matches": [asdict(each) for each in found.matches], "similar": sorted(similar), "compared": True}


def _by_words(engine: MatchingEngine, index: Index, text: NewsText, vector: bytes) -> set[int]:
    """Return the articles that have a short tip anywhere, though their vectors stand for their openings."""
    quoting = {hit.id for hit in index.find(having([text.body]), Order.OLDEST, _NEAREST)}
    rarest = key_words(Claim(0, text.body, language=text.language))[:_KEY_WORDS]
    if len(rarest) < _KEY_WORDS:
        return quoting
    hits = index.find(having(rarest), Order.RELEVANCE, _NEAREST)
    with engine.database.read() as connection:
        vectors = article_vectors.load(connection, [hit.id for hit in hits])
    return quoting | {each for each, other in vectors.items() if similarity(vector, other) > NEAR_CLAIM}
