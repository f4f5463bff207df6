"""What a term means in each field of the query language."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from detector import Status
from newswinnow.articles.store.articles import PENDING
from newswinnow.errors import QueryError
from newswinnow.labels import Label
from newswinnow.search.query import TEXT_FIELDS, And, OneOf, Or, Phrase, Query, Range
from newswinnow.search.ranges import moment_bounds, score_bounds
from newswinnow.search.words import words

# The ids of the sources that a `source`, `list` or `tag` names, or of the articles at a `url`.
Lookup = Callable[[str, str], tuple[int, ...]]

_SOURCE_FIELDS = ("source", "list", "tag")
_LABEL_FIELDS = ("language", "domain", "type", "status", "review")
FIELDS = (
    *_SOURCE_FIELDS,
    *TEXT_FIELDS,
    "published",
    "seen",
    "date",
    "score",
    "flagged",
    *_LABEL_FIELDS,
    "story",
)

_CHOICES = {"status": (*Status, PENDING), "review": tuple(Label)}
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_UNKNOWN_FIELD = re.compile(r"([A-Za-z]{3,}):[^\s/]")


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    quoted: bool
    starred: bool
    position: int

    @classmethod
    def of(cls, token: str, position: int) -> "Term":
        return cls(token.rstrip("*").strip('"'), token.startswith('"'), token.endswith("*"), position)

    def fault(self, problem: str) -> QueryError:
        return QueryError(problem, self.position)


def clause(field: str | None, term: Term, lookup: Lookup) -> Query | None:
    """None where the term is only punctuation."""
    value = term.text.strip().lower()
    match field:
        case None:
            return _anywhere(term, lookup)
        case _ if field in TEXT_FIELDS:
            return _phrase((field,), term)
        case _ if field in _SOURCE_FIELDS:
            return OneOf("source_id", lookup(field, value + "*" * term.starred))
        case "published" | "seen" | "date":
            try:
                return Range(field, *moment_bounds(term.text))
            except ValueError:
                raise term.fault(
                    f"{field} takes a date (2026-03-31), an age (7d) or a range of them"
                ) from None
        case "score":
            try:
                return Range(field, *score_bounds(value))
            except ValueError:
                raise term.fault("score takes a number from 0 to 1, as in >0.8 or 0.5..0.8") from None
        case "flagged":
            if value not in _TRUTH:
                raise term.fault("flagged takes true or false")
            return OneOf(field, (_TRUTH[value],))
        case "story":
            if not re.fullmatch(r"[0-9]{1,18}", value):
                raise term.fault("story takes a story's number")
            return OneOf("story_id", (int(value),))
        case _:
            if term.starred or not value.isprintable():
                raise term.fault(f"{field} takes a whole value")
            if value not in _CHOICES.get(field, (value,)):
                raise term.fault(f"{field} takes one of {', '.join(_CHOICES[field])}")
            return OneOf(field, (value,))


def _anywhere(term: Term, lookup: Lookup) -> Query | None:
    if not term.quoted and (unknown := _UNKNOWN_FIELD.match(term.text)):
        raise term.fault(
            f"There is no field {unknown[1]}; put this in quotation marks to search for it as text"
        )
    phrase = _phrase(TEXT_FIELDS, term)
    if phrase and term.text.lower().startswith(("http://", "https://")):
        return Or((OneOf("id", lookup("url", term.text)), phrase))
    return phrase


def _phrase(fields: tuple[str, ...], term: Term) -> Query | None:
    found = tuple(words(term.text))
    if not found:
        return None
    if not term.starred:
        return Phrase(fields, found)
    # Elasticsearch caps the expansions of a prefix inside a phrase, so the two are asked for apart.
    prefix = Phrase(fields, found[-1:], prefix=True)
    return And((Phrase(fields, found[:-1]), prefix)) if found[:-1] else prefix
