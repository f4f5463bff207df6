import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester import FeedItem, Link
from newswinnow.sources.crawling.cache_busters import by_key, key_without, learn

SITE = "https://gazette.example"


def read(*pairs):
    return [(SITE + path, article_id) for path, article_id in pairs]


@pytest.mark.parametrize(
    ("evidence", "learnt"),
    [
        (read(("/r?id=1&cb=1", 1), ("/r?id=1&cb=2", 1), ("/r?id=2&cb=1", 2), ("/r?id=2&cb=3", 2)), {"cb"}),
        (read(("/a?17", 1), ("/a?18", 1), ("/a?19", 1)), {""}),
        (read(("/a?t=1&sig=x", 1), ("/a?t=2&sig=y", 1), ("/a", 1)), {"t", "sig"}),
        (read(("/r?id=1", 1), ("/r?id=2", 1)), set()),
        (read(("/r?id=1", 1), ("/r?id=2", 1), ("/r?id=3", 1), ("/r?id=4", 2)), set()),
    ],
)
def test_what_is_learnt(evidence, learnt):
    assert learn(evidence) == learnt


@given(st.dictionaries(st.from_regex(r"/[ab]\?x=[12]&y=[12]", fullmatch=True), st.integers(1, 3)))
def test_nothing_that_is_learnt_gives_two_articles_one_key(articles):
    evidence = read(*articles.items())
    busters = learn(evidence)
    keyed = {(key_without(url, busters), article_id) for url, article_id in evidence}
    assert len(keyed) == len(dict(keyed))


def test_items_that_are_listed_side_by_side_stay_apart_whatever_was_learnt():
    assert len(by_key([Link(f"{SITE}/r?id={number}") for number in range(3)], {"id"})) == 3
    titled = [Link(f"{SITE}/a?cb={number}", item=FeedItem("One title")) for number in range(2)]
    assert len(by_key([*titled, Link(f"{SITE}/a")], {"cb"})) == 1
