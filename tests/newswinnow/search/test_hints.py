import pytest

from newswinnow.search.hints import unknown_names
from newswinnow.search.narrowing import toggled
from newswinnow.sources import lists
from tests.support.installation import add_source


def test_a_name_that_nothing_has_is_told_with_the_query_that_was_meant(one_machine):
    add_source(one_machine, name="The Gazette", list_name="Health watch", tags="Österreich")
    lists.create(one_machine.database, "Empty")
    expected = {
        "list:Health watch flagged:true": [("list", "Health", 'list:"Health watch" flagged:true')],
        "(list:health) vaccine": [("list", "health", '(list:"Health watch") vaccine')],
        'list:"Helth watch"': [("list", "Helth watch", 'list:"Health watch"')],
        "list:nosuch -tag:osterreich": [
            ("list", "nosuch", None),
            ("tag", "osterreich", "list:nosuch -tag:Österreich"),
        ],
        "source:(herald OR gazette)": [("source", "herald", None)],
        'list:"HEALTH watch" list:hea* list:empty tag:österreich https://gazette.example/gone': [],
    }
    assert {
        text: [(each.field, each.value, each.corrected) for each in unknown_names(one_machine.database, text)]
        for text in expected
    } == expected


@pytest.mark.parametrize(
    ("query", "by", "result"),
    [
        ("tide seen:24h flagged:true", "seen:30d", "tide flagged:true seen:30d"),
        ("Seen:24h seen:>2020 date:2024", "seen:7d", "date:2024 seen:7d"),
        ("tide date:2024-03", "date:2024-03-01", "tide date:2024-03-01"),
        ("-seen:24h", "seen:30d", "-seen:24h seen:30d"),
        ("tag:a", "tag:b", "tag:a tag:b"),
    ],
)
def test_a_period_replaces_the_one_before_it(query, by, result):
    assert toggled(query, by) == result
