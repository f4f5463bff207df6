"""Trying the saved searches on articles: once when they change, and again when their alerts are sent.

An article is checked when it is scored and grouped, however late that is, so no window of time can miss it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from newswinnow.alerts import occasions, searches
from newswinnow.alerts.occasions import OCCASIONS, REMEMBERED, Occasion, Reach
from newswinnow.alerts.store import alert_records, happenings, search_records
from newswinnow.alerts.store.alert_records import Alert
from newswinnow.alerts.store.happenings import Happening, TopicKind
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


@dataclass(frozen=True, slots=True)
class NewsItem:
    """An article with the alerts that name it. `notes` say what has happened, unless it has only arrived."""

    article: StoredArticle
    reach: Reach | None
    alerts: list[Alert] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check(database: Database, article_ids: Collection[int]) -> None:
    """Record an alert for each topic on which the articles are news to a search."""

    @cache
    def candidates(outlets: int) -> Mapping[int, Reach | None]:
        return _reach(database, article_ids, outlets)

    @cache
    def happened(occasion: Occasion, outlets: int) -> list[Happening]:
        ids = list(candidates(outlets))
        with database.read() as connection:
            return occasion(connection, ids)

    with database.read() as connection:
        alerting = search_records.alerting(connection)
    lookup = NameLookup(database)
    documents: dict[int, IndexDocument] = {}
    for search in alerting:
        query = parse(search.query, lookup)
        by_occasion = (happened(each, search.min_outlets) for each in occasions.occasions_of(query))
        since = max(search.alerts_since, now() - REMEMBERED)
        news = occasions.news(by_occasion, since, candidates(search.min_outlets))
        documents |= _documents(database, {each.article_id for each in news} - documents.keys())
        is_hit = as_test(query)
        if hits := [each for each in news if (found := documents.get(each.article_id)) and is_hit(found)]:
            with suppress(NotFound):  # the search was deleted meanwhile
                _record(database, search.id, hits)


def recheck(database: Database, search: SavedSearch, due: Sequence[Alert]) -> list[NewsItem]:
    """Return the articles whose alerts still hold, and withdraw the other alerts.

    One whose article was edited and has no verdict yet is left to wait.
    """
    named = {alert.article_id for alert in due if alert.article_id}
    documents, reach = _documents(database, named), _reach(database, named, search.min_outlets)
    is_hit = as_test(_at_any_time(parse(search.query, NameLookup(database))))
    hits = {each for each, document in documents.items() if each in reach and is_hit(document)}
    notes = _notes(database, hits)
    items: dict[int, NewsItem] = {}
    withdrawn = []
    for alert in due:
        its_id = alert.article_id or 0
        if its_id in hits and (alert.kind is TopicKind.STORY or alert.topic in notes[its_id]):
            item = items.setdefault(its_id, NewsItem(documents[its_id].article, reach[its_id]))
            item.alerts.append(alert)
            item.notes.extend(filter(None, [notes[its_id].get(alert.topic)]))
        elif its_id not in documents or documents[its_id].article.status != PENDING:
            withdrawn.append(alert)
    if withdrawn:
        _withdraw(database, withdrawn)
    return list(items.values())


def _reach(database: Database, article_ids: Collection[int], outlets: int) -> Mapping[int, Reach | None]:
    """Return the articles that a search for stories of so many outlets has to look at, with their reach."""
    if outlets == 1:
        return dict.fromkeys(article_ids)
    with database.read() as connection:
        return occasions.reaching(happenings.sightings(connection, article_ids), outlets, set(article_ids))


def _notes(database: Database, article_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """Return the words for all that has happened to the articles and still holds, by article and topic."""
    notes: dict[int, dict[str, str]] = defaultdict(dict)
    with database.read() as connection:
        for occasion in dict.fromkeys(OCCASIONS.values()):
            for each in occasion(connection, article_ids):
                notes[each.article_id][each.topic] = each.note
    return notes


def _documents(database: Database, article_ids: Collection[int]) -> dict[int, IndexDocument]:
    if not article_ids:
        return {}
    with database.read() as connection:
        found = articles.load(connection, list(article_ids))
    return {document.article.id: document for document in documents_of(database, found)}


def _record(database: Database, search_id: int, hits: Sequence[Happening]) -> None:
    with database.write() as connection:
        search = search_records.require(connection, search_id, lock=True)  # or two workers could both alert
        untold = sorted(alert_records.untold(connection, search_id, hits), reverse=True)
        if earliest_hits := {each.topic: each.article_id for each in untold}:
            due_at = searches.next_sending(search.cadence, now())
            alert_records.add(connection, search_id, earliest_hits, due_at)
            if search.destination_id and due_at <= now():
                announce(connection, Event.ALERT_DUE, [search.destination_id])


def _withdraw(database: Database, alerts: Sequence[Alert]) -> None:
    """Stop sending the alerts, and check their stories again, whose other hits were passed over for them."""
    named = [alert.article_id for alert in alerts if alert.article_id]
    with database.write() as connection:
        alert_records.close(connection, alerts)
        announce(connection, Event.ARTICLE_JUDGED, happenings.with_reprints(connection, named))


def _at_any_time(query: Query, wanted: bool = True) -> Query:
    """Return the query without its periods, so that waiting does not age an alert out of `seen:1h`."""
    match query:
        case Range(name) if name in ("seen", "published", "date"):
            return And() if wanted else Not(And())
        case Not(part):
            return Not(_at_any_time(part, not wanted))
        case And(parts) | Or(parts):
            return type(query)(tuple(_at_any_time(part, wanted) for part in parts))
        case _:
            return query
