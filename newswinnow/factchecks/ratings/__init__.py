"""Sorting a checker's own wording of a rating into false, mixed, true or other."""

from newswinnow.factchecks.ratings.sorting import RatingClass, sort_rating, wording_of

__all__ = ["RatingClass", "sort_rating", "wording_of"]
