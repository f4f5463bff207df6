"""Trying the saved searches on articles: once when they change, and again when their alerts are sent.

An article is checked when it is scored and grouped, however late that is, so no window of time can miss it.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache

from newswinnow.alerts import occasions, searches
from newswinnow.alerts.occasions import Occasion
from newswinnow.alerts.store import alert_records, search_records
from newswinnow.alerts.store.alert_records import Alert
from newswinnow.alerts.store.happenings import Happening
from newswinnow.alerts.store.search_records import SavedSearch
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import PENDING, StoredArticle
from newswinnow.errors import NotFound
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.search.documents import IndexDocument, documents_of
from newswinnow.search.in_memory import as_test
from newswinnow.search.lookup import NameLookup
from newswinnow.search.parser import parse
from newswinnow.search.query import And, Not, Or, Query, Range
from newswinnow.storage.database import Database


def check(database: Database, article_ids: Collection[int]) -> None:
    """Record an alert for each topic on which the articles are news to a search."""

    @cache
    def happened(occasion: Occasion) -> list[Happening]:
        with database.read() as connection:
            return occasion(connection, article_ids)

    with database.read() as connection:
        alerting = search_records.alerting(connection)
    lookup = NameLookup(database)
    documents: dict[int, IndexDocument] = {}
    for search in alerting:
        query = parse(search.query, lookup)
        news = occasions.news(list(map(happened, occasions.occasions_of(query))), search.alerts_since)
        documents |= _documents(database, news.keys() - documents.keys())
        is_hit = as_test(query)
        if hits := {each: news[each] for each in news if each in documents and is_hit(documents[each])}:
            with suppress(NotFound):  # the search was deleted meanwhile
                _record(database, search.id, hits)


def recheck(
    database: Database, search: SavedSearch, due: Sequence[Alert]
) -> list[tuple[Alert, StoredArticle]]:
    """Return the alerts that still hold, each with its article, and withdraw the others.

    One whose article was edited and has no verdict yet is left to wait.
    """
    documents = _documents(database, {alert.article_id for alert in due if alert.article_id})
    is_hit = as_test(_at_any_time(parse(search.query, NameLookup(database))))
    standing, withdrawn = [], []
    for alert in due:
        document = documents.get(alert.article_id or 0)
        if document and is_hit(document):
            standing.append((alert, document.article))
        elif not document or document.article.status != PENDING:
            withdrawn.append(alert)
    if withdrawn:
        with database.write() as connection:
            alert_records.close(connection, withdrawn)
            # A reprint that is a hit was passed over while its story had an alert.
            no_hits = [alert.article_id for alert in withdrawn if alert.article_id]
            announce(connection, Event.ARTICLE_JUDGED, alert_records.reprints_of(connection, no_hits))
    return standing


def _documents(database: Database, article_ids: Collection[int]) -> dict[int, IndexDocument]:
    if not article_ids:
        return {}
    with database.read() as connection:
        found = articles.load(connection, list(article_ids))
    return {document.article.id: document for document in documents_of(database, found)}


def _record(database: Database, search_id: int, topics_by_hit: Mapping[int, Sequence[str]]) -> None:
    earliest_hits = {
        topic: hit for hit in sorted(topics_by_hit, reverse=True) for topic in topics_by_hit[hit]
    }
    with database.write() as connection:
        search = search_records.require(connection, search_id, lock=True)  # or two workers could both alert
        known = alert_records.known_topics(connection, search_id, list(earliest_hits), list(topics_by_hit))
        if new := {topic: hit for topic, hit in earliest_hits.items() if topic not in known}:
            due_at = searches.next_sending(search.cadence, now())
            alert_records.add(connection, search_id, new, due_at)
            if search.destination_id and due_at <= now():
                announce(connection, Event.ALERT_DUE, [search.destination_id])


def _at_any_time(query: Query, wanted: bool = True) -> Query:
    """Return the query without its periods, so that waiting does not age an alert out of `seen:1h`."""
    match query:
        case Range(field) if field in ("seen", "published", "date"):
            return And() if wanted else Not(And())
        case Not(part):
            return Not(_at_any_time(part, not wanted))
        case And(parts) | Or(parts):
            return type(query)(tuple(_at_any_time(part, wanted) for part in parts))
        case _:
            return query
