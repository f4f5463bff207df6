"""Finding fact-checks, the newest first."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, func, or_, select, tuple_

from newswinnow.factchecks.factcheck import Provenance, StoredFactCheck
from newswinnow.factchecks.ratings import RatingClass
from newswinnow.factchecks.store.factchecks import EVERY, records
from newswinnow.storage.tables import factchecks

_MOST_WORDS = 10
_NEWEST_FIRST = (factchecks.c.date.desc().nulls_last(), factchecks.c.id.desc())


@dataclass(frozen=True, slots=True, kw_only=True)
class FactCheckFilter:
    text: str = ""  # words of the claim, the title or the address
    rating_class: RatingClass | None = None
    provenance: Provenance | None = None
    checker: str | None = None
    lang: str | None = None
    watched: bool = False
    withdrawn: bool = False


def newest(
    connection: Connection, wanted: FactCheckFilter, limit: int, before: tuple[str | None, int] | None
) -> list[StoredFactCheck]:
    """Return the fact-checks by their date, from before a date and an id. Those with no date come last."""
    query = EVERY.where(_condition(wanted), *[_older(*before)] if before else [])
    return list(records(connection, query.order_by(*_NEWEST_FIRST).limit(limit)))


def count(connection: Connection, wanted: FactCheckFilter) -> int:
    return connection.execute(select(func.count()).where(_condition(wanted))).scalar_one()


def ids(connection: Connection, wanted: FactCheckFilter) -> Sequence[int]:
    newest_first = select(factchecks.c.id).order_by(*_NEWEST_FIRST)
    return connection.scalars(newest_first.where(_condition(wanted))).all()


def _older(date: str | None, factcheck_id: int) -> ColumnElement[bool]:
    undated = factchecks.c.date.is_(None)
    if date is None:
        return undated & (factchecks.c.id < factcheck_id)
    return undated | (tuple_(*factchecks.c["date", "id"]) < (date, factcheck_id))


def _condition(wanted: FactCheckFilter) -> ColumnElement[bool]:
    equal = {name: getattr(wanted, name) for name in ("rating_class", "provenance", "checker", "lang")}
    return and_(
        factchecks.c.withdrawn == wanted.withdrawn,
        *(factchecks.c[name] == value for name, value in equal.items() if value),
        *[factchecks.c.provenance == Provenance.DESK, factchecks.c.rating.is_(None)] * wanted.watched,
        *map(_has_word, wanted.text.split()[:_MOST_WORDS]),
    )


def _has_word(word: str) -> ColumnElement[bool]:
    # SQLite ignores letter case in ASCII only.
    spellings = {word} if word.isascii() else {word, word.lower(), word.capitalize(), word.upper()}
    columns = factchecks.c["claim", "title", "url"]
    return or_(*(column.icontains(each, autoescape=True) for column in columns for each in spellings))
