"""What analysts do to fact-checks: writing their own, watching a claim, correcting, and withdrawing."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from newswinnow.accounts.edits import OPERATOR, Author, accept, require_each_unchanged
from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import Conflict, InUse, NotFound
from newswinnow.factchecks.factcheck import FactCheck, Provenance, StoredFactCheck
from newswinnow.factchecks.fields import read_factcheck
from newswinnow.factchecks.store import factchecks, saving
from newswinnow.inputs import is_id
from newswinnow.moments import ago, now
from newswinnow.sources.store import dependents
from newswinnow.storage.database import Connection, Database

_CHUNK = 2000  # in one transaction
_NAMED = re.compile(r"\b(?:factcheck|repeats):\W{0,3}(\d{1,15})", re.IGNORECASE)


def get(database: Database, factcheck_id: int) -> StoredFactCheck:
    with database.read() as connection:
        return factchecks.require(connection, factcheck_id)


def draft(database: Database, article_id: int | None) -> tuple[StoredArticle | None, str | None]:
    """Return the article that a new claim is taken from, and the name that the desk last signed with."""
    with database.read() as connection:
        article = require_article(connection, article_id) if article_id else None
        return article, factchecks.last_own_checker(connection)


def add(database: Database, typed: Mapping[str, Any], article_id: int | None = None) -> StoredFactCheck:
    """Return the desk's own new fact-check. Without a rating, it is a claim to watch."""
    factcheck = read_factcheck(typed)
    with database.write() as connection:
        checker = factcheck.checker or factchecks.last_own_checker(connection)
        factcheck = replace(factcheck, checker=checker, date=factcheck.date or now().date().isoformat())
        if article_id:
            article = require_article(connection, article_id)
            appearances = tuple(dict.fromkeys([article.url, *factcheck.appearances]))
            factcheck = replace(factcheck, lang=factcheck.lang or article.language, appearances=appearances)
        return add_distinct(connection, factcheck, Provenance.DESK)


def add_distinct(connection: Connection, factcheck: FactCheck, provenance: Provenance) -> StoredFactCheck:
    """Return a fact-check that was typed, once stored. Unlike an imported one, it never replaces another."""
    _refuse_twin(connection, factcheck)
    for factcheck_id in saving.insert(connection, [factcheck], provenance):
        return factchecks.require(connection, factcheck_id)
    raise Conflict("Someone has just added this claim.")


def edit(
    database: Database, factcheck_id: int, typed: Mapping[str, Any], author: Author = OPERATOR
) -> StoredFactCheck:
    """Return the fact-check with the fields that the author edited changed, and the others as they were."""
    with database.write() as connection:
        old = factchecks.require(connection, factcheck_id, lock=True)
        if old.provenance is Provenance.IMPORT:
            raise Conflict("An imported fact-check is as its checker wrote it. You can withdraw it.")
        wanted = read_factcheck({**old.values(), **typed}).values()
        named = {name: wanted[name] for name in typed}
        if changes := accept(connection, f"factcheck {old.id}", old.values(), named, author):
            if old.watched and changes.get("rating"):  # it is published when it is rated
                changes.setdefault("date", now().date().isoformat())
            new = FactCheck(**old.values() | changes)
            _refuse_twin(connection, new, old.id)
            saving.rewrite(connection, {old.id: new})
        return factchecks.require(connection, factcheck_id)


def set_withdrawn(
    database: Database, ids: Collection[int], withdrawn: bool, force: bool = True, author: Author = OPERATOR
) -> int:
    """Take fact-checks out of use, or back into it, and return how many changed.

    Without `force`, a withdrawal raises `InUse` while a saved search names one of them. The author's
    `seen` may have the fields of each under its id.
    """
    if withdrawn and not force:
        _refuse_if_named(database, set(ids))
    ordered = sorted(filter(is_id, ids))
    with database.write() as connection:  # all that was seen is checked before anything is written
        shown = factchecks.load(connection, [each for each in ordered if str(each) in author.seen])
        records = ((each.id, f"Fact-check {each.id}", each.values()) for each in shown.values())
        require_each_unchanged(connection, "factcheck", records, author)
        changed = saving.set_withdrawn(connection, ordered[:_CHUNK], withdrawn)
    for start in range(_CHUNK, len(ordered), _CHUNK):
        with database.write() as connection:
            changed += saving.set_withdrawn(connection, ordered[start : start + _CHUNK], withdrawn)
    return changed


def require_article(connection: Connection, article_id: int) -> StoredArticle:
    for article in articles.load(connection, list(filter(is_id, [article_id]))):
        return article
    raise NotFound(f"There is no article {article_id}.")


def _refuse_if_named(database: Database, ids: set[int]) -> None:
    with database.read() as connection:
        saved = dependents.saved_queries(connection)
    if names := [name for name, query in saved if not ids.isdisjoint(map(int, _NAMED.findall(query)))]:
        raise InUse(f"These saved searches name the fact-check, and would miss it: {', '.join(names)}.")


def _refuse_twin(connection: Connection, factcheck: FactCheck, own_id: int = 0) -> None:
    twin = factchecks.with_identity(connection, factcheck)
    if twin and twin.id != own_id:
        rated = f"rated {twin.rating}" if twin.rating else "without a rating"
        state = " It is withdrawn, and can be restored." * twin.withdrawn
        raise Conflict(f"This claim was added {ago(twin.added_at)} as fact-check {twin.id}, {rated}.{state}")
