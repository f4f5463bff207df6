"""Stories and claims, ranked by the outlets that they have gained since a moment."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.store import factchecks
from newswinnow.inputs import page_size, read_cursor, write_cursor
from newswinnow.reports.store import spread
from newswinnow.reviews.queues.scope import SET_ASIDE, crossed_from
from newswinnow.search.finder import Finder
from newswinnow.search.query import And, OneOf, Query
from newswinnow.stories.origin import Origin, first_at_each_outlet, origin_of
from newswinnow.stories.store import stories
from newswinnow.stories.story import Copy, lead_of

# How many of the ranked ones the index is asked about: a few first, since most queries need no more.
_FIRST_ASKED, _LATER_ASKED = 500, 20_000


@dataclass(frozen=True, slots=True)
class SpreadingScope:
    """A story or claim is in scope if one of its articles matches `q`, whenever that was published."""

    since: datetime
    q: str = ""
    hide_agency_copy: bool = False


@dataclass(frozen=True, slots=True)
class Trend:
    """A story or a claim. Of its `outlets`, the `newcomers` took it up in the period, in that order.

    `crossed_from` is the role of the outlet that had it before any ordinary one, if an ordinary one followed.
    A claim has `factchecks`: several, if they all match the same articles. `search` finds its articles.
    """

    article: StoredArticle
    outlets: int
    newcomers: list[str]
    origin: Origin
    crossed_from: str | None
    search: str
    factchecks: list[StoredFactCheck]


@dataclass(frozen=True, slots=True)
class Trends:
    items: list[Trend]
    cursor: str | None


def of_stories(finder: Finder, scope: SpreadingScope, limit: int = 25, cursor: str | None = None) -> Trends:
    """Return a page of the stories that have two outlets or more."""
    query = finder.parse(scope.q)
    with finder.database.read() as connection:
        ranked = spread.stories_by_gain(connection, scope.since, doubtful_only=scope.hide_agency_copy)
    shown, following = _page(_matching(finder, query, "story_id", ranked), limit, cursor)
    with finder.database.read() as connection:
        copies = stories.copies_by_story(connection, shown)
        leads = articles.load(connection, [lead_of(copies[each]).id for each in shown if each in copies])
    by_id = {copy.id: own for own in copies.values() for copy in own}
    return Trends(
        [_trend(lead, by_id[lead.id], scope, f"story:{lead.story_id}", []) for lead in leads], following
    )


def of_claims(finder: Finder, scope: SpreadingScope, limit: int = 25, cursor: str | None = None) -> Trends:
    """Return a page of the fact-checked claims that articles repeat, whatever their ratings."""
    query = finder.parse(scope.q)
    with finder.database.read() as connection:
        copies = spread.copies_by_claim(connection, scope.since)
    alike = defaultdict(list)
    for factcheck_id in sorted(copies):
        alike[frozenset(copy.id for copy in copies[factcheck_id])].append(factcheck_id)
    claims = {
        ids[0]: ids
        for ids in alike.values()
        if not scope.hide_agency_copy or any(copy.role in SET_ASIDE for copy in copies[ids[0]])
    }
    gains = {key: len(_newcomers(first_at_each_outlet(copies[key]), scope.since)) for key in claims}
    ranked = sorted(filter(gains.get, claims), key=lambda key: (gains[key], key), reverse=True)
    shown, following = _page(_matching(finder, query, "repeats", ranked), limit, cursor)
    firsts = {key: origin_of(copies[key]).article_id for key in shown}
    with finder.database.read() as connection:
        checks = factchecks.load(connection, [each for key in shown for each in claims[key]])
        loaded = {article.id: article for article in articles.load(connection, list(firsts.values()))}
    items = [
        _trend(loaded[first], copies[key], scope, f"repeats:{key}", [checks[each] for each in claims[key]])
        for key, first in firsts.items()
        if first in loaded
    ]
    return Trends(items, following)


def _trend(
    article: StoredArticle,
    copies: Sequence[Copy],
    scope: SpreadingScope,
    search: str,
    checks: list[StoredFactCheck],
) -> Trend:
    firsts = first_at_each_outlet(copies)
    newcomers, crossed = _newcomers(firsts, scope.since), crossed_from([copy.role for copy in firsts])
    return Trend(article, len(firsts), newcomers, origin_of(firsts), crossed, search, checks)


def _newcomers(firsts: Sequence[Copy], since: datetime) -> list[str]:
    """Return the names of the outlets, given earliest first, that came at or after a moment."""
    return [copy.source for copy in firsts[bisect_left(firsts, since, key=lambda copy: copy.appeared_at) :]]


def _matching(finder: Finder, query: Query, field: str, ranked: Sequence[int]) -> Iterator[int]:
    """Yield, in their order, those values of a field that a hit of the query has."""
    if query == And():
        yield from ranked
        return
    start, size = 0, _FIRST_ASKED
    while asked := tuple(ranked[start : start + size]):
        found = set(map(int, finder.index.tally(And((query, OneOf(field, asked))), [field])[field]))
        yield from (each for each in asked if each in found)
        start, size = start + size, _LATER_ASKED


def _page(ranked: Iterator[int], limit: int, cursor: str | None) -> tuple[list[int], str | None]:
    [start] = read_cursor(cursor, int) if cursor else [0]
    found = list(islice(ranked, start, start + page_size(limit) + 1))
    return found[:limit], write_cursor(start + limit) if found[limit:] else None
