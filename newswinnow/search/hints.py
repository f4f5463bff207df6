"""The names in a query that nothing has, each with the query that was probably meant."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from newswinnow.search.lookup import NameLookup
from newswinnow.search.narrowing import term
from newswinnow.search.parser import parse
from newswinnow.storage.database import Database

_LEAST_LIKENESS = 0.7  # of a misspelt name to the right one


@dataclass(frozen=True, slots=True)
class UnknownName:
    """`suggestion` is the term that was probably meant, and `corrected` the whole query with that term."""

    field: str
    value: str
    suggestion: str | None = None
    corrected: str | None = None

    @property
    def problem(self) -> str:
        return f"There is no {self.field} named “{self.value}”."

    def __str__(self) -> str:
        return self.problem + (f" Did you mean {self.suggestion}?" if self.suggestion else "")


def unknown_names(database: Database, text: str) -> list[UnknownName]:
    """Return the lists, sources, tags and other names in a query that do not exist. Raises `QueryError`."""
    lookup = NameLookup(database)
    parse(text, lookup)
    return [
        _with_suggestion(text, field, value, {name.lower(): name for _, name in lookup.names(field)})
        for field, value in dict.fromkeys(lookup.unknown)
    ]


def _with_suggestion(text: str, field: str, value: str, names: dict[str, str]) -> UnknownName:
    as_typed = re.search(re.escape(value), text, re.IGNORECASE)
    # A name of several words may have been typed without its quotation marks.
    unquoted = [(name, name) for name in sorted(names, reverse=True) if name.startswith(f"{value} ")]
    alike = [name for name, _ in unquoted] + get_close_matches(value, names, 1, _LEAST_LIKENESS)
    for typed, meant in [*unquoted, *((value, name) for name in alike)]:
        spelling = rf'{field}:\s*(?:["“„]{re.escape(typed)}["”“]|{re.escape(typed)}(?![^\s)]))'
        if found := re.search(spelling, text, re.IGNORECASE):
            suggestion = term(field, names[meant])
            corrected = text[: found.start()] + suggestion + text[found.end() :]
            return UnknownName(field, as_typed[0] if as_typed else value, suggestion, corrected)
    return UnknownName(field, as_typed[0] if as_typed else value)
