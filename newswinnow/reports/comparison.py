"""Several queries over time, as counts and as shares of all coverage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from newswinnow import spreadsheet
from newswinnow.errors import InvalidInput, QueryError
from newswinnow.reports import periods
from newswinnow.reports.periods import DateSpan, Step
from newswinnow.search.fields import FIELDS
from newswinnow.search.finder import Finder
from newswinnow.search.lookup import NameLookup
from newswinnow.search.narrowing import narrowed, term
from newswinnow.search.parser import parse
from newswinnow.search.query import And, Or, Query

MAX_QUERIES = 5
USUAL_GROUPS, MAX_GROUPS = 6, 24
USUAL_DAYS = 30


class SplitBy(StrEnum):
    OUTLET = "outlet"
    LIST = "list"
    LANGUAGE = "language"

    @property
    def field(self) -> str:
        return "source" if self is SplitBy.OUTLET else self.value


@dataclass(frozen=True, slots=True)
class Series:
    """A query's hits in each period, and their share of the coverage. `search` finds them all."""

    query: str
    search: str
    total: int
    counts: list[int]
    shares: list[float | None]


@dataclass(frozen=True, slots=True)
class ComparedGroup:
    """One outlet, list or language, or with no `name` everything. `coverage` counts all its articles."""

    name: str | None
    coverage: list[int]
    series: list[Series]


@dataclass(frozen=True, slots=True)
class QueryComparison:
    """The groups are those with the most hits, and `other_groups` more have some."""

    step: Step
    periods: list[DateSpan]
    groups: list[ComparedGroup]
    other_groups: int


def compare(
    finder: Finder,
    texts: Sequence[str],
    span: DateSpan,
    step: Step | None = None,
    split: SplitBy | None = None,
    most_groups: int = USUAL_GROUPS,
) -> QueryComparison:
    """Count each query's hits by their date of publication."""
    if not 1 <= len(texts) <= MAX_QUERIES:
        raise InvalidInput(f"Compare from 1 to {MAX_QUERIES} queries.")
    step, lookup = step or periods.fitting_step(span), NameLookup(finder.database)
    cuts = periods.cut(span, step)
    queries = [_parsed(number, text, lookup) for number, text in enumerate(texts, 1)]
    terms: dict[str | None, str] = {None: ""}
    if split:
        names = _ranked_values(finder, And((span.query, Or(tuple(queries)))), split.field, lookup)
        terms = {name: term(split.field, name) for name in names}
    shown = list(terms)[:most_groups]
    if not shown:
        return QueryComparison(step, cuts, [], 0)
    parts = [parse(terms[name], lookup) for name in shown]

    def counted(query: Query, among: Sequence[Query]) -> list[list[int]]:
        by_day = finder.index.tally_days(And((span.query, query)), among)
        return [[period.total(days) for period in cuts] for days in by_day]

    coverage = [counted(part, [And()])[0] for part in parts]
    hits = [counted(query, parts) for query in queries]
    groups = [
        ComparedGroup(
            name,
            coverage[at],
            [
                _series(text, narrowed(text, terms[name], span.term), counts[at], coverage[at])
                for text, counts in zip(texts, hits, strict=True)
            ],
        )
        for at, name in enumerate(shown)
    ]
    return QueryComparison(step, cuts, groups, len(terms) - len(shown))


def as_csv(comparison: QueryComparison) -> Iterator[str]:
    """Yield a row for each group, query and period."""
    rows = (
        (period.first, period.last, group.name, series.query, count, coverage, share)
        for group in comparison.groups
        for series in group.series
        for period, count, coverage, share in zip(
            comparison.periods, series.counts, group.coverage, series.shares, strict=True
        )
    )
    return spreadsheet.excel_csv_lines(
        ("from", "to", "group", "query", "articles", "coverage", "share"), rows
    )


def _parsed(number: int, text: str, lookup: NameLookup) -> Query:
    try:
        return parse(text, lookup)
    except QueryError as error:
        raise QueryError(f"Query {number}: {error.problem}", error.position) from None


def _ranked_values(finder: Finder, query: Query, name: str, lookup: NameLookup) -> list[str]:
    field = FIELDS[name]
    tally = finder.index.tally(query, [field.indexed_as])[field.indexed_as]
    counts = field.counts(tally, lookup.names(name), sum(tally.values()))
    return sorted(counts, key=lambda value: (-counts[value], value))


def _series(text: str, search: str, counts: list[int], coverage: list[int]) -> Series:
    shares = [count / whole if whole else None for count, whole in zip(counts, coverage, strict=True)]
    return Series(text, search, sum(counts), counts, shares)
