"""Stored articles and the appearances that fact-checks list, joined by any address of an article."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select, union

from newswinnow.storage.tables import articles, factcheck_appearances, links

_listed = factcheck_appearances.c
# An article is stored under its canonical address, and was reached by those of its links.
_ADDRESSES = ((articles.c.id, articles.c.key), (links.c.article_id, links.c.key))


def listed_keys(connection: Connection, article_ids: Collection[int]) -> dict[int, str]:
    """Return the key of an address under which each article is listed, for those that are."""
    found = (
        select(article, key).where(article.in_(article_ids), key == _listed.address_key)
        for article, key in _ADDRESSES
    )
    return dict(connection.execute(union(*found)).all())


def listed_articles(connection: Connection, factcheck_ids: Collection[int]) -> Sequence[tuple[int, int]]:
    """Return each stored article that one of the fact-checks lists, with that fact-check."""
    found = (
        select(article, _listed.factcheck_id).where(
            _listed.factcheck_id.in_(factcheck_ids), key == _listed.address_key, article.is_not(None)
        )
        for article, key in _ADDRESSES
    )
    return connection.execute(union(*found)).all()
