"""The kinds of search field: how each reads a term of a query, and how it counts its facet."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import date
from typing import Any

from newswinnow.inputs import ID_PATTERN
from newswinnow.moments import date_of
from newswinnow.search.query import Not, OneOf, Query, Range
from newswinnow.search.ranges import moment_bounds, score_bounds
from newswinnow.search.store import NameReader, ValueReader
from newswinnow.search.terms import Term

# Returns the ids that a name stands for in a field. The field `url` names articles.
Lookup = Callable[[str, str], tuple[int, ...]]
Names = Iterable[tuple[int, str]]

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class SearchField(ABC):
    """The help shows `name:example` with its `meaning`. `facet` is its heading among the filters.

    `values` reads each article's values from SQL; without it, the value is the article's attribute `name`.
    With `names`, the index holds ids and a query gives their names, so that renaming changes no document.
    """

    name: str
    example: str
    meaning: str
    _: KW_ONLY
    facet: str | None = None
    values: ValueReader | None = None
    names: NameReader | None = None

    @property
    def indexed_as(self) -> str:
        """The column or keyword that the index counts for the facet."""
        return self.name

    @abstractmethod
    def clause(self, term: Term, lookup: Lookup) -> Query | None:
        """Return the query for a term, or None if the term is only punctuation. Raises `QueryError`."""

    def counts(self, tally: Mapping[Any, int], names: Names, total: int) -> dict[str, int]:
        """Return the hits for each value as a query spells it, in the facet's order."""
        if not self.names:
            return dict(Counter(tally).most_common())
        by_id = {int(key): count for key, count in tally.items()}
        by_name: Counter[str] = Counter()
        for key, name in names:
            by_name[name] += by_id.get(key, 0)
        return dict((+by_name).most_common())

    def caption(self, value: str) -> str:
        """Return a value of the facet as people read it."""
        return value


class TextField(SearchField):
    """Words and phrases. Its `values` are further texts that the field also finds."""

    def clause(self, term: Term, lookup: Lookup) -> Query | None:
        return term.phrase((self.name,))


class SourceField(SearchField):
    """A property of the article's source. It is looked up for each query, and so is never indexed."""

    @property
    def indexed_as(self) -> str:
        return "source_id"

    def clause(self, term: Term, lookup: Lookup) -> Query:
        return OneOf("source_id", lookup(self.name, term.pattern))


@dataclass(frozen=True, kw_only=True)
class KeywordField(SearchField):
    """Whole values in any letter case, of which an article may have several.

    Give it a `facet` only if it has few values in all: SQLite's index numbers their combinations.
    `normalize` turns what was typed into the spelling of `values`, and may raise ValueError.
    """

    choices: tuple[str, ...] = ()
    normalize: Callable[[str], object] = str
    is_code: bool = False

    def clause(self, term: Term, lookup: Lookup) -> Query:
        if self.names:
            return OneOf(self.name, lookup(self.name, term.pattern))
        if term.starred or not term.value.isprintable():
            raise term.fault(f"{self.name} takes a whole value")
        if self.choices and term.value not in self.choices:
            raise term.fault(f"{self.name} takes one of {', '.join(self.choices)}")
        try:
            return OneOf(self.name, (str(self.normalize(term.text.strip())).lower(),))
        except ValueError:
            raise term.fault(f"{self.name} takes a value such as {self.example}") from None

    def caption(self, value: str) -> str:
        return value if self.names or self.is_code else value.replace("_", " ").capitalize()


@dataclass(frozen=True, kw_only=True)
class FlagField(KeywordField):
    """True or false. Its facet has the caption `yes`, and `no` for the other articles if that is given."""

    yes: str = "Yes"
    no: str | None = None

    def clause(self, term: Term, lookup: Lookup) -> Query:
        if term.value not in _TRUTH:
            raise term.fault(f"{self.name} takes true or false")
        is_set = OneOf(self.name, ("true",))
        return is_set if _TRUTH[term.value] else Not(is_set)

    def counts(self, tally: Mapping[Any, int], names: Names, total: int) -> dict[str, int]:
        true = tally.get("true", 0)
        return dict((+Counter(true=true, false=total - true if self.no else 0)).most_common())

    def caption(self, value: str) -> str:
        return self.yes if value == "true" else self.no or value


class MomentField(SearchField):
    """A period. The facet counts the months of `date`, the latest first."""

    @property
    def indexed_as(self) -> str:
        return "day"

    def clause(self, term: Term, lookup: Lookup) -> Query:
        try:
            return Range(self.name, *moment_bounds(term.text))
        except ValueError:
            raise term.fault(
                f"{self.name} takes a date (2026-03-31), an age (7d) or a range of them"
            ) from None

    def counts(self, tally: Mapping[Any, int], names: Names, total: int) -> dict[str, int]:
        by_month: Counter[str] = Counter()
        for day in sorted(tally, reverse=True):
            by_month[date_of(day).isoformat()[:7]] += tally[day]
        return dict(by_month)

    def caption(self, value: str) -> str:
        return f"{date.fromisoformat(f'{value}-01'):%B %Y}"


class ScoreField(SearchField):
    def clause(self, term: Term, lookup: Lookup) -> Query:
        try:
            return Range(self.name, *score_bounds(term.value))
        except ValueError:
            raise term.fault("score takes a number from 0 to 1, as in >0.8 or 0.5..0.8") from None


class StoryField(SearchField):
    def clause(self, term: Term, lookup: Lookup) -> Query:
        if not re.fullmatch(ID_PATTERN, term.value):
            raise term.fault("story takes a story's number")
        return OneOf("story_id", (int(term.value),))
