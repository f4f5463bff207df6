"""The wordings of ratings that are in use, and what analysts say that they mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from newswinnow.factchecks.ratings import RatingClass, wording_of
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.keys import digest
from newswinnow.storage.tables import factchecks, rating_mappings


@dataclass(frozen=True, slots=True)
class Wording:
    """All the spellings of one rating. `rating` and `checker` are examples."""

    rating: str
    rating_class: RatingClass
    checker: str | None
    factchecks: int


def wording_key(rating: str | None) -> str:
    return digest(wording_of(rating))


def in_use(connection: Connection, rating_class: RatingClass, text: str, limit: int) -> list[Wording]:
    """Return the wordings of a class that contain the text, the commonest first."""
    column, count = factchecks.c, func.count()
    query = (
        select(func.min(column.rating), func.min(column.checker), count)
        .where(
            column.rating_class == rating_class,
            ~column.withdrawn,
            column.rating.icontains(text, autoescape=True),
        )
        .group_by(column.wording_key)
        .order_by(count.desc(), column.wording_key)
    )
    rows = connection.execute(query.limit(limit))
    return [Wording(rating, rating_class, checker, count) for rating, checker, count in rows]


def mappings(connection: Connection) -> Mapping[str, RatingClass]:
    """Return the class that analysts gave each wording, by its key."""
    return {key: RatingClass(name) for key, name in connection.execute(select(rating_mappings))}


def set_mapping(connection: Connection, rating: str, rating_class: RatingClass) -> None:
    row = {"wording_key": wording_key(rating), "rating_class": rating_class}
    connection.execute(upsert(connection, rating_mappings, _replacing), row)


def sorted_otherwise(connection: Connection, rating: str, rating_class: RatingClass) -> Sequence[int]:
    """Return the ids of the fact-checks that have the wording and not the class."""
    worded = select(factchecks.c.id).where(factchecks.c.wording_key == wording_key(rating))
    return connection.scalars(worded.where(factchecks.c.rating_class != rating_class).order_by("id")).all()


def _replacing(insert: Upsert) -> Upsert:
    return insert.on_conflict_do_update(
        index_elements=["wording_key"], set_={"rating_class": insert.excluded.rating_class}
    )
