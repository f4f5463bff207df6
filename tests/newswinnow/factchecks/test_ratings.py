"""Sorting ratings, and an analyst's word on them."""

from importlib.resources import files
from tomllib import loads

import pytest

from newswinnow.accounts.edits import Author
from newswinnow.errors import StaleWrite
from newswinnow.factchecks import mapping
from newswinnow.factchecks.ratings import RatingClass, sort_rating
from tests.support.factchecks import claim_review, import_content, stored_factchecks

EXAMPLES = {
    "false": [
        "Pants on Fire!",
        "FALSO",
        "#Fake ❌",
        "YANLIŞ",
        "Fałsz",
        "Фейк",
        "錯誤",
        "False. It is from 2016.",
        "1 (from 1 to 5)",
    ],
    "mixed": [
        "half-true",
        "não_é_bem_assim",
        "Enganoso",
        "Fehlender Kontext: Das Bild ist alt",
        "भ्रामक",
        "3 (from 1 to 5)",
    ],
    "true": ["Mostly True", "C’est vrai", "Größtenteils richtig", "Правда"],
    "other": [
        None,
        "",
        "Unproven",
        "Satire",
        "Not false",
        "True, but beside the point",
        "False?",
        "9 (from 1 to 5)",
    ],
}


@pytest.mark.parametrize("expected", EXAMPLES)
def test_ratings_are_sorted_in_the_main_languages(expected):
    assert [rating for rating in EXAMPLES[expected] if sort_rating(rating) != expected] == []


def test_no_wording_means_one_thing_in_one_language_and_another_in_the_next():
    languages = loads(files("newswinnow.factchecks.ratings").joinpath("wordings.toml").read_text("utf-8"))
    listed = [
        (each, name)
        for classes in languages.values()
        for name in classes
        for each in classes[name].split(",")
    ]
    assert [each for each, name in listed if sort_rating(each) != name] == []


def test_a_mapping_sorts_the_stored_factchecks_and_those_to_come(installation):
    database = installation.database
    import_content(installation, [claim_review("One", "Three Owls"), claim_review("Two", "three-owls!")])
    [wording] = mapping.in_use(database, RatingClass.OTHER, "owls")
    assert (wording.factchecks, wording.checker) == (2, "Checker")
    assert mapping.map_rating(database, wording.rating, RatingClass.FALSE) == 2
    import_content(installation, [claim_review("Three", "THREE OWLS")])
    assert len(stored_factchecks(installation, rating_class="false")) == 3
    with pytest.raises(StaleWrite):
        mapping.map_rating(database, "Three owls", RatingClass.TRUE, Author(seen={"rating_class": "other"}))
