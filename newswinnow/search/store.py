"""The SQL of search: the fields' values for the index, the names that a query may give, and exports."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, select, union

from newswinnow.articles.store.articles import is_current
from newswinnow.labels import SourceRole
from newswinnow.search.links import link_key, linked_domains
from newswinnow.storage.database import upsert
from newswinnow.storage.tables import (
    actions,
    articles,
    factchecks,
    indexed_fields,
    links,
    lists,
    matches,
    sources,
    stories,
    users,
    versions,
)

# Returns (article id, value) for each value of those articles. None and False are no values.
ValueReader = Callable[[Connection, Sequence[int]], Iterable[Sequence[Any]]]
# Returns (id, name) for each name that a query may give.
NameReader = Callable[[Connection], Iterable[Sequence[Any]]]
Rows = Iterable[Sequence[Any]]


def former_titles(connection: Connection, ids: Sequence[int]) -> Rows:
    """Return the headlines of the articles' earlier versions, oldest first."""
    earlier = (versions.c.article_id == articles.c.id) & (versions.c.version < articles.c.version)
    query = select(articles.c.id, versions.c.title).join(versions, earlier).where(articles.c.id.in_(ids))
    return connection.execute(query.order_by(versions.c.version))


def linked_sites(connection: Connection, ids: Sequence[int]) -> Rows:
    return [(row.id, name) for row in _links(connection, ids) for name in linked_domains(row.url, row.links)]


def linked_addresses(connection: Connection, ids: Sequence[int]) -> Rows:
    return [(row.id, link_key(url)) for row in _links(connection, ids) for url in row.links]


def _links(connection: Connection, ids: Sequence[int]) -> Iterable[Any]:
    query = select(articles.c.id, articles.c.url, versions.c.links).join(versions, is_current(versions))
    return connection.execute(query.where(articles.c.id.in_(ids)))


def removals(connection: Connection, ids: Sequence[int]) -> Rows:
    is_removed = articles.c.removed.is_not(None)
    return connection.execute(select(articles.c.id, is_removed).where(articles.c.id.in_(ids)))


def dismissals(connection: Connection, ids: Sequence[int]) -> Rows:
    return _of_their_stories(connection, ids, "dismissed")


def assignees(connection: Connection, ids: Sequence[int]) -> Rows:
    return _of_their_stories(connection, ids, "assignee_id")


def _of_their_stories(connection: Connection, ids: Sequence[int], column: str) -> Rows:
    query = select(articles.c.id, stories.c[column]).join(stories, stories.c.id == articles.c.story_id)
    return connection.execute(query.where(articles.c.id.in_(ids)))


def user_names(connection: Connection) -> Rows:
    return connection.execute(select(users.c.id, users.c.name))


def debunks(connection: Connection, ids: Sequence[int]) -> Rows:
    return _of_matches(connection, ids, matches.c.debunked_at.is_not(None))


def matched_factchecks(connection: Connection, ids: Sequence[int]) -> Rows:
    return _of_matches(connection, ids, matches.c.factcheck_id, matches.c.stance.is_not(None))


def repeated_factchecks(connection: Connection, ids: Sequence[int]) -> Rows:
    return _of_matches(connection, ids, matches.c.factcheck_id, matches.c.stance == "repeats")


def _of_matches(connection: Connection, ids: Sequence[int], value: Any, *conditions: Any) -> Rows:
    query = select(matches.c.article_id, value).where(matches.c.article_id.in_(ids))
    return connection.execute(query.where(*conditions))


def source_names(connection: Connection) -> Rows:
    return connection.execute(select(sources.c.id, sources.c.name))


def list_names(connection: Connection) -> Rows:
    """Return each source's list. A list without sources has the id None."""
    return connection.execute(select(sources.c.id, lists.c.name).outerjoin_from(lists, sources))


def tag_names(connection: Connection) -> Rows:
    return [(row.id, tag) for row in connection.execute(select(*sources.c["id", "tags"])) for tag in row.tags]


def role_names(connection: Connection) -> Rows:
    """Return each source's role, and each role with the id None, since it exists without sources."""
    return [*connection.execute(select(sources.c.id, sources.c.role)), *((None, role) for role in SourceRole)]


def source_aliases(connection: Connection) -> Sequence[Any]:
    """Return the id, name, address, host and former names of each source."""
    return connection.execute(select(*sources.c["id", "name", "url", "host", "former_names"])).all()


def articles_at(connection: Connection, key: str) -> tuple[int, ...]:
    """Return the ids of the articles that are stored under an address's key, or that it led to."""
    ids = union(
        select(articles.c.id).where(articles.c.key == key),
        select(links.c.article_id).where(links.c.key == key),
    )
    return tuple(filter(None, connection.scalars(ids)))


def export_details(connection: Connection, ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    """Return what an export adds to each article: its source's list and tags, and who reviewed it and how."""
    covering = (stories.c.id == articles.c.story_id) & articles.c.review.is_not(None)
    query = (
        select(articles.c.id, lists.c.name, sources.c.tags, users.c.name, actions.c.at, actions.c.note)
        .select_from(articles.join(sources).outerjoin(lists))
        .outerjoin(stories, covering)
        .outerjoin(actions, actions.c.id == stories.c.review_id)
        .outerjoin(users, users.c.id == actions.c.user_id)
        .where(articles.c.id.in_(ids))
    )
    return {
        article_id: {
            "list": list_name,
            "tags": tags,
            "reviewer": reviewer,
            "reviewed": at and at.isoformat(timespec="seconds"),
            "note": note or None,
        }
        for article_id, list_name, tags, reviewer, at, note in connection.execute(query)
    }


def export_matches(connection: Connection, ids: Sequence[int]) -> dict[int, list[dict[str, Any]]]:
    """Return the matches of the articles that have any, best first and without the rejected ones."""
    query = (
        select(*matches.c["article_id", "factcheck_id", "stance", "score"])
        .add_columns(*factchecks.c["claim", "rating", "checker", "url"])
        .join(factchecks)
        .where(matches.c.article_id.in_(ids), matches.c.stance.is_not(None))
        .order_by(matches.c.score.desc(), matches.c.factcheck_id)
    )
    found = defaultdict(list)
    for row in map(dict, connection.execute(query).mappings()):
        found[row.pop("article_id")].append(row)
    return dict(found)


def fields_indexed(connection: Connection) -> set[str]:
    return set(connection.scalars(select(indexed_fields.c.name)))


def record_fields_indexed(connection: Connection, names: Iterable[str]) -> None:
    connection.execute(upsert(connection, indexed_fields), [{"name": name} for name in names])
