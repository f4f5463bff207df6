"""Putting a reader's tip in the queue."""

from harvester.article import Article
from harvester.results import FetchedPage
from newswinnow.accounts.users import User
from newswinnow.articles.document import Document
from newswinnow.articles.ingest import ingest
from newswinnow.articles.store import articles
from newswinnow.articles.store.keeping import keep
from newswinnow.articles.tips import PASTED, read_tip
from newswinnow.errors import InvalidInput
from newswinnow.jobs.calls import call
from newswinnow.jobs.roles import Queue
from newswinnow.pipeline.events import Event
from newswinnow.reviews.triggers import Trigger, TriggerKind
from newswinnow.reviews.upkeep import set_triggers
from newswinnow.search.store import articles_at
from newswinnow.sources.store import links
from newswinnow.sources.store.outlets import outlet_id
from newswinnow.storage.database import Connection, Database
from newswinnow.storage.keys import address_key
from newswinnow.stories.store.stories import lock_stories


def save_tip(database: Database, typed: str, user: User) -> int:
    """Queue an address or a text, storing it if need be, and return its article's id. No source is added."""
    tip = read_tip(typed)
    with database.write() as connection:
        lock_stories(connection)
        if isinstance(tip, Article):
            document = Document(tip, outlet_id(connection, PASTED, "Readers’ tips"), tip.url, tip.url)
            return _queue(connection, ingest(connection, document).article_id, user.name)
        for article_id in articles_at(connection, address_key(tip)):
            return _queue(connection, article_id, user.name)
    saved = call(database, Queue.HARVEST, Event.TIP_SENT, {"url": tip, "saved_by": user.name})
    if "problem" in saved:
        raise InvalidInput(f"{saved['problem']} Paste its text instead.")
    return saved["article_id"]


def save_page(database: Database, url: str, page: FetchedPage, user_name: str) -> int:
    """Store the page that a harvest worker fetched for a tip, with its snapshot, and queue it."""
    assert page.article
    with database.write() as connection:
        lock_stories(connection)
        document = Document(
            page.article, outlet_id(connection, page.url), url, page.url, responses=page.responses
        )
        stored = ingest(connection, document)
        if stored.new:
            links.note_article(connection, document.source_id, page.url, stored.article_id, page.article.kind)
        return _queue(connection, stored.article_id, user_name)


def _queue(connection: Connection, article_id: int, user_name: str) -> int:
    [article] = articles.load(connection, [article_id])
    keep(connection, [article_id])
    tip = Trigger(TriggerKind.TIP, article_id, article.version, 1.0, user_name)
    set_triggers(connection, TriggerKind.TIP, [article_id], [tip])
    return article_id
