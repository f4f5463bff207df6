import pytest

from newswinnow.articles.store import articles
from newswinnow.errors import QueryError
from tests.support.installation import add_article, work_off

VIDEO = "https://www.video.example/watch?v=AbC"


def test_articles_are_found_by_their_links_and_their_removal(installation):
    hoax = add_article(installation, url="https://gazette.example/hoax")
    follow_up = add_article(installation, links=("https://gazette.example/hoax/", VIDEO))
    reprint = add_article(
        installation, "https://courier.example/", links=("http://m.gazette.example/hoax?utm_source=x",)
    )
    with installation.database.write() as connection:
        articles.set_removed(connection, hoax, True)
    work_off(installation)
    expected = {
        "links:gazette.example": {reprint},
        "links:M.Gazette.example": {reprint},
        "links:https://www.video.example/": {follow_up},
        "links:zette.example": set(),
        "https://gazette.example/hoax": {hoax, follow_up, reprint},
        "cites:gazette.example/hoax": {follow_up, reprint},
        VIDEO: {follow_up},
        VIDEO.lower(): set(),
        "removed:true": {hoax},
        "removed:false": {follow_up, reprint},
    }
    finder = installation.finder
    assert {query: {each.id for each in finder.every(finder.parse(query))} for query in expected} == expected


def test_a_link_must_be_a_domain(one_machine):
    with pytest.raises(QueryError, match="links takes a value such as"):
        one_machine.finder.parse("links:gazette")
