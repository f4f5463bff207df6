"""The rule that sorts a rating."""

import re
from enum import StrEnum
from functools import cache
from importlib.resources import files
from tomllib import loads
from unicodedata import normalize


class RatingClass(StrEnum):
    FALSE = "false"
    MIXED = "mixed"
    TRUE = "true"
    OTHER = "other"


def wording_of(rating: str | None) -> str:
    """Return one string for every spelling of a rating, such as `Half-True!` and `half true`."""
    return " ".join(re.split(r"[\s_.!-]+", normalize("NFKC", rating or "").casefold())).strip()


def sort_rating(rating: str | None) -> RatingClass:
    """Return the class of a rating whose wording is known, and `other` for any other."""
    return _known_wordings().get(wording_of(rating), RatingClass.OTHER)


@cache
def _known_wordings() -> dict[str, RatingClass]:
    languages = loads(files(__package__).joinpath("wordings.toml").read_text("utf-8"))
    return {
        wording_of(wording): RatingClass(name)
        for classes in languages.values()
        for name, wordings in classes.items()
        for wording in wordings.split(",")
    }
