"""A parsed query, which each index compiles for itself."""

from collections.abc import Iterator
from dataclasses import dataclass

TEXT_FIELDS = ("title", "author", "body")


@dataclass(frozen=True, slots=True)
class Phrase:
    """Adjacent words in one of `fields`. A `prefix` is a single word."""

    fields: tuple[str, ...]
    words: tuple[str, ...]
    prefix: bool = False


@dataclass(frozen=True, slots=True)
class OneOf:
    field: str
    values: tuple[str | int | bool, ...]


@dataclass(frozen=True, slots=True)
class Range:
    """`low <= value < high`. Moments are Unix seconds."""

    field: str
    low: float | None
    high: float | None


@dataclass(frozen=True, slots=True)
class And:
    """Matches what all its parts match, and so every article if it has none."""

    parts: tuple["Query", ...] = ()


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Not:
    """Matches every article that `part` does not, including those that lack its field."""

    part: "Query"


Query = Phrase | OneOf | Range | And | Or | Not


def sought_phrases(query: Query) -> Iterator[Phrase]:
    """Yield the phrases that the query asks for, and not those that it excludes."""
    match query:
        case Phrase():
            yield query
        case And(parts) | Or(parts):
            for part in parts:
                yield from sought_phrases(part)
