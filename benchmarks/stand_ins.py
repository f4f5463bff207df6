"""Engines that answer at once, in place of the web and the neural networks, which never read the archive."""

import random
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from benchmarks.synthetic import WORDS_IN_BODY, run_of_words
from detector import Status, Verdict
from detector.claims import ClaimMatch, MatchedText, NewsText, Stance
from detector.claims.vectors import WIDTH
from harvester.article import Article, PageKind
from harvester.results import Discovery, FetchedPage, Link, Outcome, Problem, ServedResponse
from newswinnow.factchecks.matching.engine import MatchingEngine
from newswinnow.moments import now
from newswinnow.storage.database import Database

FEED_LENGTH = 30
MOST_REPEATED_CLAIM = 1


class MadeUpWeb:
    """Stands in for the harvester. A fifth of the articles reprint the one before, of another outlet."""

    def __init__(self) -> None:
        self._pick = random.Random()
        self._words = run_of_words(self._pick)
        self._feeds: dict[str, list[Link]] = {}
        self._articles: dict[str, Article] = {}

    def publish(self, site: str) -> None:
        url = f"{site}news/{self._pick.getrandbits(64)}"
        if self._articles and len(self._articles) % 5 == 0:
            body = next(reversed(self._articles.values())).body
        else:
            body = " ".join(self._pick.choices(self._words, k=WORDS_IN_BODY))
        published, links = now().isoformat(timespec="seconds"), (f"{site}a", "https://site-1.example/")
        self._articles[url] = Article(
            url, PageKind.ARTICLE, body[:60], published=published, body=body, language="en", links=links
        )
        self._feeds.setdefault(site, []).append(Link(url, now()))

    def submit_discover(self, source: Any, *_: object, **__: object) -> Future[Discovery]:
        return _answered(Discovery(tuple(self._feeds.get(source.url, [])[-FEED_LENGTH:])))

    def submit_fetch(self, link: Link, *_: object) -> Future[FetchedPage]:
        if not (article := self._articles.get(link.url)):
            return _answered(FetchedPage(link.url, problem=Problem(Outcome.BLOCKED, "It is an old article.")))
        response = ServedResponse(link.url, 200, "OK", (), article.body.encode(), now())
        return _answered(FetchedPage(link.url, article, responses=(response,)))


class MadeUpModels:
    """Stands in for the detector and the matcher. A tenth of the texts are flagged, and repeat a claim."""

    version = "synthetic"

    def __init__(self) -> None:
        self._scored = self._matched = 0

    def score(self, texts: Sequence[str]) -> list[Verdict]:
        first, self._scored = self._scored, self._scored + len(texts)
        flags = (number % 10 == 0 for number in range(first, self._scored))
        return [Verdict(Status.SCORED, self.version, 0.9 if flag else 0.1, flag, "general") for flag in flags]

    def match(self, texts: Sequence[NewsText], _: object) -> list[MatchedText]:
        first, self._matched = self._matched, self._matched + len(texts)
        repeat = (ClaimMatch(MOST_REPEATED_CLAIM, 0.9, Stance.REPEATS, 0, 50),)
        return [
            MatchedText(repeat if number % 10 == 5 else (), random.Random(text.body).randbytes(WIDTH))
            for number, text in enumerate(texts, first)
        ]


class StandIns:
    """Stands in for a worker's `Engines`. The search for similar articles is the real one."""

    model = MadeUpModels.version

    def __init__(self, database: Database) -> None:
        self.harvester, self.detector = MadeUpWeb(), MadeUpModels()
        self.matching = MatchingEngine(database, self.detector)

    def close(self) -> None: ...


def _answered(answer: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(answer)
    return future
