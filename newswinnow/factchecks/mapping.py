"""An analyst's word on what a checker's wording of a rating means."""

from newswinnow.accounts.edits import OPERATOR, Author, accept
from newswinnow.errors import InvalidInput
from newswinnow.factchecks.ratings import RatingClass, sort_rating, wording_of
from newswinnow.factchecks.store import saving, wordings
from newswinnow.factchecks.store.wordings import Wording
from newswinnow.storage.database import Database

MOST_LISTED = 200


def in_use(database: Database, rating_class: RatingClass, text: str = "") -> list[Wording]:
    with database.read() as connection:
        return wordings.in_use(connection, rating_class, text, MOST_LISTED)


def map_rating(database: Database, rating: str, rating_class: RatingClass, author: Author = OPERATOR) -> int:
    """Sort a wording into a class from now on, and return how many stored fact-checks moved."""
    if not wording_of(rating):
        raise InvalidInput("Name the rating to sort.")
    key = wordings.wording_key(rating)
    with database.write() as connection:
        current = {"rating_class": wordings.mappings(connection).get(key) or sort_rating(rating)}
        if not accept(connection, f"rating {key}", current, {"rating_class": rating_class}, author):
            return 0
        wordings.set_mapping(connection, rating, rating_class)
        moved = wordings.sorted_otherwise(connection, rating, rating_class)
        saving.set_class(connection, moved, rating_class)
    return len(moved)
