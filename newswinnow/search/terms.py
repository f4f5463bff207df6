"""One value in a query, as it was typed."""

from dataclasses import dataclass

from detector.text.words import words
from newswinnow.errors import QueryError
from newswinnow.search.query import And, Phrase, Query


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    quoted: bool
    starred: bool
    position: int

    @classmethod
    def of(cls, token: str, position: int) -> "Term":
        return cls(token.rstrip("*").strip('"'), token.startswith('"'), token.endswith("*"), position)

    @property
    def value(self) -> str:
        return self.text.strip().lower()

    @property
    def pattern(self) -> str:
        """The value, with its star if it is a prefix."""
        return self.value + "*" * self.starred

    def fault(self, problem: str) -> QueryError:
        return QueryError(problem, self.position)

    def phrase(self, fields: tuple[str, ...]) -> Query | None:
        """Return the query for the term's words in one of the fields, or None if it has no word."""
        found = tuple(words(self.text))
        if not found:
            return None
        if not self.starred:
            return Phrase(fields, found)
        # Elasticsearch caps the expansions of a prefix inside a phrase, so the two are asked for apart.
        prefix = Phrase(fields, found[-1:], prefix=True)
        return And((Phrase(fields, found[:-1]), prefix)) if found[:-1] else prefix
