"""Stories and claims, ranked by the outlets that they have gained since a moment."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, islice
from typing import NamedTuple, TypeVar

from newswinnow import deadline
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.store import factchecks
from newswinnow.inputs import page_size, read_cursor, write_cursor
from newswinnow.reports.store import spread
from newswinnow.reviews.queues.scope import crossed_from
from newswinnow.search.finder import Finder
from newswinnow.search.query import And, OneOf, Query
from newswinnow.stories.origin import Origin, first_at_each_outlet, origin_of
from newswinnow.stories.store import stories
from newswinnow.stories.story import Copy, lead_of

# How many of the ranked ones the index is asked about: a few first, since most queries need no more.
_FIRST_ASKED, _LATER_ASKED = 500, 20_000

Ranked = TypeVar("Ranked")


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


class _RepeatedClaim(NamedTuple):
    factcheck_ids: list[int]
    copies: list[Copy]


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
        active = spread.copies_at_active_outlets(
            connection, scope.since, doubtful_only=scope.hide_agency_copy
        )
    gains = {
        key: frozenset(copy.id for copy in _newcomers(first_at_each_outlet(active[key]), scope.since))
        for key in deadline.checked(sorted(active))
    }
    ranked = [key for keys in _by_gain(gains) for key in keys]
    in_scope = _matching(finder, query, "repeats", ranked)
    claims = (claim for _, keys in groupby(in_scope, gains.get) for claim in _claims(finder, list(keys)))
    shown, following = _page(claims, limit, cursor)
    firsts = [origin_of(claim.copies).article_id for claim in shown]
    with finder.database.read() as connection:
        checks = factchecks.load(connection, [each for claim in shown for each in claim.factcheck_ids])
        loaded = {article.id: article for article in articles.load(connection, firsts)}
    items = [
        _trend(loaded[first], copies, scope, f"repeats:{ids[0]}", [checks[each] for each in ids])
        for (ids, copies), first in zip(shown, firsts, strict=True)
        if first in loaded
    ]
    return Trends(items, following)


def _by_gain(gains: Mapping[int, frozenset[int]]) -> list[list[int]]:
    """Return the fact-checks in groups that gained the same articles, the largest gain first."""
    groups = defaultdict(list)
    for key, gained in gains.items():
        if gained:
            groups[gained].append(key)
    return sorted(groups.values(), key=lambda keys: (len(gains[keys[0]]), keys[0]), reverse=True)


def _claims(finder: Finder, factcheck_ids: Sequence[int]) -> list[_RepeatedClaim]:
    """Return one claim for the fact-checks that match the very same articles."""
    with finder.database.read() as connection:
        copies = spread.copies_by_claim(connection, factcheck_ids)
    alike = defaultdict(list)
    for key in sorted(copies):
        alike[frozenset(copy.id for copy in copies[key])].append(key)
    return [_RepeatedClaim(keys, copies[keys[0]]) for keys in alike.values()]


def _trend(
    article: StoredArticle,
    copies: Sequence[Copy],
    scope: SpreadingScope,
    search: str,
    checks: list[StoredFactCheck],
) -> Trend:
    firsts = first_at_each_outlet(copies)
    newcomers = [copy.source for copy in _newcomers(firsts, scope.since)]
    crossed = crossed_from([copy.role for copy in firsts])
    return Trend(article, len(firsts), newcomers, origin_of(firsts), crossed, search, checks)


def _newcomers(firsts: Sequence[Copy], since: datetime) -> list[Copy]:
    return [copy for copy in firsts if copy.appeared_at >= since]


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


def _page(ranked: Iterator[Ranked], limit: int, cursor: str | None) -> tuple[list[Ranked], str | None]:
    [start] = read_cursor(cursor, int) if cursor else [0]
    found = list(islice(ranked, start, start + page_size(limit) + 1))
    return found[:limit], write_cursor(start + limit) if found[limit:] else None
