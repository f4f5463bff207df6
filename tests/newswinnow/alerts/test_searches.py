from io import BytesIO

import feedparser
import pytest
from sqlalchemy import update

from newswinnow.alerts import feeds, searches
from newswinnow.errors import InvalidInput, NotFound
from newswinnow.storage.tables import users
from tests.support.desk import add_reprint, add_story, add_user, settle, write


def read(installation, token):
    settle(installation)
    feed = feedparser.parse(BytesIO(feeds.atom(installation, token, "http://desk.example/")))
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed.entries


def test_a_search_is_checked_edited_and_deleted(installation):
    database, user = installation.database, add_user(installation)
    saved = searches.save(installation, user, "Vaccines", "vaccine*")
    for changes in ({"query": "(open"}, {"name": ""}, {"cadence": "never"}):
        with pytest.raises(InvalidInput):
            searches.edit(installation, saved.id, **changes)
    with pytest.raises(NotFound):
        searches.edit(installation, saved.id, destination_id=7)

    assert searches.edit(installation, saved.id, name="Jabs").alerts_since >= saved.alerts_since
    assert [(each.name, each.query) for each in searches.every(database)] == [("Jabs", "vaccine*")]
    searches.delete(database, saved.id)
    assert searches.every(database) == []


def test_the_feed_has_one_entry_for_each_story_in_plain_text(installation):
    saved = searches.save(installation, add_user(installation), "Flags", "flagged:true")
    article = add_story(installation, 1, title="<script>alert(1)</script>\x0b & more")
    add_story(installation, 2, 0.1)

    [entry] = read(installation, saved.token)
    assert (entry.title, entry.title_detail.type) == ("<script>alert(1)</script> & more", "text/plain")
    assert entry.link == f"http://desk.example/articles/{article}"
    add_reprint(installation, 1, "herald")
    assert read(installation, saved.token) == [entry]


def test_a_feed_ends_with_its_token_or_its_owner(installation):
    saved = searches.save(installation, add_user(installation), "Everything", "")
    renewed = searches.renew_token(installation.database, saved.id)
    assert read(installation, renewed.token) == []
    for token in (saved.token, "", "\x00"):
        with pytest.raises(NotFound):
            read(installation, token)

    write(installation, update(users).values(disabled=True))
    with pytest.raises(NotFound):
        read(installation, renewed.token)
