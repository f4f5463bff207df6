"""SQLite's index keeps no copy of the texts, and still lets go of their words."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, text

from newswinnow.errors import Conflict
from newswinnow.search.index import Order
from newswinnow.search.rebuilding import reindex
from newswinnow.storage import tables
from tests.support.desk import backdate, edit, settle, write
from tests.support.installation import add_article, load_article
from tests.support.searching import found


def held(installation):
    """Every word in the full-text table, and the number of bodies that wait to be taken out."""
    with installation.database.write() as connection:
        connection.execute(text("INSERT INTO search_words (search_words) VALUES ('integrity-check')"))
        connection.execute(
            text("CREATE VIRTUAL TABLE IF NOT EXISTS temp.terms USING fts5vocab(main, search_words, row)")
        )
        waiting = connection.scalar(text("SELECT count(*) FROM search_deleted_bodies"))
        return set(connection.scalars(text("SELECT term FROM temp.terms"))), waiting


def erase(installation, article_id):
    write(installation, delete(tables.articles).where(tables.articles.c.id == article_id))
    installation.index.remove([article_id])


def test_the_words_of_an_edited_or_deleted_article_leave_the_index(one_machine):
    kept = add_article(one_machine, title="Kept", body="low tide")
    gone = add_article(one_machine, title="Gone", body="high tide", authors=("Writer",))
    settle(one_machine)
    edit(one_machine, kept, body="neap tide")
    settle(one_machine)
    edit(one_machine, gone, body="never indexed", authors=("Other",))
    erase(one_machine, gone)
    assert held(one_machine) == ({"kept", "neap", "tide"}, 0)
    with one_machine.database.read() as connection:
        assert connection.execute(text("SELECT body FROM search_words")).all() == [(None,)]


def test_nothing_is_kept_of_a_deleted_article_that_the_index_never_had(one_machine):
    article = load_article(one_machine, add_article(one_machine, body="tide"))
    write(one_machine, delete(tables.articles))
    assert held(one_machine) == (set(), 0)  # as beside a search server, where nobody would take it out
    one_machine.index.put([article])
    assert held(one_machine) == (set(), 0)


def test_a_rebuild_follows_edits_and_deletions_and_mends_stray_words(one_machine):
    kept, gone = (add_article(one_machine, title="A", body=body) for body in ("low", "high"))
    settle(one_machine)
    write(one_machine, text("INSERT INTO search_words (rowid, body) VALUES (1, 'stray')"))

    def meanwhile(count):
        erase(one_machine, gone)
        edit(one_machine, kept, body="neap")
        settle(one_machine)

    reindex(one_machine.database, one_machine.index, meanwhile)
    assert held(one_machine) == ({"a", "neap"}, 0)


def test_a_rebuild_that_another_overtakes_leaves_the_index_whole(one_machine):
    article = add_article(one_machine, body="tide")
    with pytest.raises(Conflict, match="Another rebuild"):
        reindex(
            one_machine.database,
            one_machine.index,
            lambda count: reindex(one_machine.database, one_machine.index),
        )
    assert found(one_machine, "tide", Order.RELEVANCE) == [article]


def test_a_period_finds_old_articles_that_were_dated_into_it(one_machine):
    ids = [add_article(one_machine, body="tide", published=day) for day in ("2099-01-01", "2020-01-01", None)]
    for each in ids[:2]:
        backdate(one_machine, each, timedelta(days=400))
    settle(one_machine)
    assert found(one_machine, "tide date:7d") == [ids[0], ids[2]]
    assert found(one_machine, "tide seen:7d") == [ids[2]]
    assert found(one_machine, "NOT tide date:2020..") == []
    assert found(one_machine, "(tide seen:7d) OR (tide date:2020)") == [ids[2], ids[1]]
