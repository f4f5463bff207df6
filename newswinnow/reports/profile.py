"""An outlet's profile: what it publishes, whom it copies, who copies it, and where it links to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from statistics import median

from harvester.urls import site_of
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.inputs import page_size, read_cursor, write_cursor
from newswinnow.labels import Label
from newswinnow.moments import now, start_of
from newswinnow.reports import periods
from newswinnow.reports.periods import DateSpan, Step
from newswinnow.reports.store import spread
from newswinnow.reports.store.spread import ProfiledSource, Uptake
from newswinnow.search.finder import Finder
from newswinnow.search.lookup import NameLookup
from newswinnow.search.narrowing import narrowed, term
from newswinnow.search.query import And, OneOf, Query
from newswinnow.storage.database import Database

USUAL_MONTHS, MAX_MONTHS = 12, 120
# What is counted in each month, and the query that finds it.
FIGURES = {
    "articles": "",
    "flagged": "flagged:true",
    "debunked": "debunked:true",
    **{label.value: f"review:{label}" for label in Label},
}
_LISTED = 15  # outlets, or domains


@dataclass(frozen=True, slots=True)
class Figure:
    """A number of articles, and the query that finds them."""

    articles: int
    search: str


@dataclass(frozen=True, slots=True)
class Month:
    month: str
    figures: dict[str, Figure]


@dataclass(frozen=True, slots=True)
class Copying:
    """The stories that passed between the outlet and another. The dates of `uncertain` ones show no order."""

    source_id: int
    name: str
    stories: int
    uncertain: int
    median_delay_seconds: int | None


@dataclass(frozen=True, slots=True)
class OutletProfile:
    """`months` are those with articles, the latest first."""

    outlet: ProfiledSource
    totals: dict[str, Figure]
    months: list[Month]
    copies_from: list[Copying]
    copied_by: list[Copying]
    links: dict[str, Figure]


@dataclass(frozen=True, slots=True)
class CopiedArticle:
    article: StoredArticle
    original: StoredArticle
    delay_seconds: int | None


@dataclass(frozen=True, slots=True)
class CopiedArticles:
    """A page of the articles that `outlet` published after `origin`, the latest first."""

    outlet: ProfiledSource
    origin: ProfiledSource
    items: list[CopiedArticle]
    cursor: str | None


def of_source(finder: Finder, source_id: int, months: int = USUAL_MONTHS) -> OutletProfile:
    """Return the profile over the last months of publication, this one among them."""
    span = _last_months(months)
    with finder.database.read() as connection:
        outlet = spread.require_outlet(connection, source_id)
        taken = spread.reprints(connection, start_of(span.days.start), source_id=source_id)
        given = spread.reprints(connection, start_of(span.days.start), origin_id=source_id)
    own = term("source", outlet.url)
    published = And((OneOf("source_id", (source_id,)), span.query))
    by_day = finder.index.tally_days(published, [finder.parse(text) for text in FIGURES.values()])

    def figures(period: DateSpan) -> dict[str, Figure]:
        return {
            name: Figure(period.total(days), narrowed(own, period.term, text))
            for (name, text), days in zip(FIGURES.items(), by_day, strict=True)
        }

    monthly = [Month(f"{each.first:%Y-%m}", figures(each)) for each in periods.cut(span, Step.MONTH)]
    names = dict(NameLookup(finder.database).names("source"))
    return OutletProfile(
        outlet,
        figures(span),
        [month for month in reversed(monthly) if month.figures["articles"].articles],
        _copying(taken, lambda each: each.origin_id, names),
        _copying(given, lambda each: each.source_id, names),
        {
            site: Figure(count, narrowed(own, span.term, term("links", site)))
            for site, count in _linked_sites(finder, published)
        },
    )


def copied_articles(
    database: Database,
    source_id: int,
    origin_id: int,
    months: int,
    limit: int = 25,
    cursor: str | None = None,
) -> CopiedArticles:
    [start] = read_cursor(cursor, int) if cursor else [0]
    since, end = start_of(_last_months(months).days.start), start + page_size(limit)
    with database.read() as connection:
        outlet, origin = (spread.require_outlet(connection, each) for each in (source_id, origin_id))
        found = spread.reprints(connection, since, source_id=source_id, origin_id=origin_id)
        shown = found[start:end]
        firsts = spread.originals(connection, [each.story_id for each in shown])
        ids = [*(each.article_id for each in shown), *firsts.values()]
        loaded = {article.id: article for article in articles.load(connection, ids)}
    pairs = ((each, loaded.get(each.article_id), loaded.get(firsts.get(each.story_id, 0))) for each in shown)
    copied = [CopiedArticle(own, first, each.delay_seconds) for each, own, first in pairs if own and first]
    return CopiedArticles(outlet, origin, copied, write_cursor(end) if found[end:] else None)


def _last_months(count: int) -> DateSpan:
    today = now().date()
    year, month = divmod(today.year * 12 + today.month - count, 12)
    return DateSpan(date(year, month + 1, 1), today)


def _copying(
    reprints: Sequence[Uptake], other: Callable[[Uptake], int], names: dict[int, str]
) -> list[Copying]:
    delays = defaultdict(list)
    for each in reprints:
        delays[other(each)].append(each.delay_seconds)
    found = []
    for key, own in delays.items():
        known = [delay for delay in own if delay is not None]
        usual = round(median(known)) if known else None
        found.append(Copying(key, names[key], len(own), len(own) - len(known), usual))
    return sorted(found, key=lambda each: (each.uncertain - each.stories, -each.stories, each.name))[:_LISTED]


def _linked_sites(finder: Finder, query: Query) -> list[tuple[str, int]]:
    """Return the registered domains with the most linking articles. The index also holds their hosts."""
    ranked = sorted(
        finder.index.tally(query, ["links"])["links"].items(), key=lambda pair: (-pair[1], pair[0])
    )
    return list(islice((pair for pair in ranked if site_of(f"https://{pair[0]}/") == pair[0]), _LISTED))
