"""A fact-check: a claim with a checker's rating and address, ours or anyone's."""

from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from newswinnow.factchecks.ratings import RatingClass


class Provenance(StrEnum):
    """How a fact-check first came in."""

    CRAWL = "crawl"  # from a page of a source whose role is fact-checker
    IMPORT = "import"
    DESK = "desk"  # the desk's own, or a claim that it watches


@dataclass(frozen=True, slots=True, kw_only=True)
class FactCheck:
    claim: str
    rating: str | None = None  # in the checker's own words
    url: str | None = None  # only the desk's own can be without one
    title: str | None = None
    checker: str | None = None
    date: str | None = None  # of its publication, as 2024-05-31
    lang: str | None = None
    claimant: str | None = None
    appearances: tuple[str, ...] = ()  # the addresses at which the checker found the claim

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIELDS}


FIELDS = tuple(field.name for field in fields(FactCheck))


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredFactCheck(FactCheck):
    id: int
    rating_class: RatingClass
    provenance: Provenance
    withdrawn: bool  # by an analyst; the row stays, so that the next import does not bring it back
    added_at: datetime
    changed_at: datetime

    @property
    def watched(self) -> bool:
        """Whether it is a claim that the desk watches and has not rated yet."""
        return self.provenance is Provenance.DESK and self.rating is None

    @property
    def worth_queueing(self) -> bool:
        """Whether an article that repeats the claim belongs in the queue."""
        debunked = self.rating_class in (RatingClass.FALSE, RatingClass.MIXED)
        return (debunked or self.watched) and not self.withdrawn

    def to_json(self) -> dict[str, Any]:
        """Return the fact-check as the command line and the API give it."""
        record = {"id": self.id} | {field.name: getattr(self, field.name) for field in fields(self)}
        moments = {
            name: getattr(self, name).isoformat(timespec="seconds") for name in ("added_at", "changed_at")
        }
        return record | moments | {"appearances": list(self.appearances), "watched": self.watched}
