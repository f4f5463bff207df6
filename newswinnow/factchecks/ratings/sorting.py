"""The rule that sorts a rating."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from tomllib import loads
from unicodedata import category, normalize

_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652]")  # and Arabic's vowel marks
_EXPLANATION = re.compile(r"[.:!(|–—。：]|\s-\s")  # as in "False. The photo is from 2016."
_ON_A_SCALE = re.compile(r"(\d+(?:\.\d+)?) \(from (\d+(?:\.\d+)?) to (\d+(?:\.\d+)?)\)")


class RatingClass(StrEnum):
    FALSE = "false"
    MIXED = "mixed"
    TRUE = "true"
    OTHER = "other"


@lru_cache(maxsize=4096)
def wording_of(rating: str | None) -> str:
    """Return one string for every spelling of a rating, such as `Half-True!` and `half true`."""
    plain = _ACCENTS.sub("", normalize("NFKD", rating or "").casefold()).replace("ı", "i")
    words = "".join(each if category(each)[0] in "LMN" or each == "?" else " " for each in plain)
    return " ".join(words.split()) or plain.strip()  # a rating may be one symbol


@lru_cache(maxsize=4096)
def sort_rating(rating: str | None) -> RatingClass:
    """Return the class of a rating that is a known wording or starts with one, and `other` for any other."""
    if scale := _ON_A_SCALE.fullmatch(rating or ""):
        return _by_points(*map(float, scale.groups()))
    known, opening = _known_wordings(), _EXPLANATION.split(rating or "", 1)[0]
    return known.get(wording_of(rating)) or known.get(wording_of(opening), RatingClass.OTHER)


def _by_points(points: float, worst: float, best: float) -> RatingClass:
    if not worst <= points <= best or worst == best:
        return RatingClass.OTHER
    share = (points - worst) / (best - worst)
    return RatingClass.FALSE if share <= 0.25 else RatingClass.TRUE if share >= 0.75 else RatingClass.MIXED


@cache
def _known_wordings() -> dict[str, RatingClass]:
    languages = loads(files(__package__).joinpath("wordings.toml").read_text("utf-8"))
    return {
        wording_of(wording): RatingClass(name)
        for classes in languages.values()
        for name, wordings in classes.items()
        for wording in wordings.split(",")
    }
