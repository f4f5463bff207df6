"""The saved searches that name a list or a source, and would find nothing new without it."""

from collections.abc import Collection, Sequence

from newswinnow.errors import InUse
from newswinnow.search.lookup import NameLookup
from newswinnow.search.parser import parse
from newswinnow.sources.store import dependants as store
from newswinnow.storage.database import Database


def refuse_if_named(database: Database, field: str, ids: Collection[int]) -> None:
    """Raise `InUse` if a term of a saved search, such as `list:health`, stands for some of these alone."""
    with database.read() as connection:
        saved = store.saved_queries(connection)
    lookup, going = NameLookup(database), set(ids)

    def is_lost(value: str) -> bool:
        return bool(named := lookup(field, value)) and going.issuperset(named)

    names = [name for name, query in saved if any(map(is_lost, values_in(query, field)))]
    if names:
        raise InUse(f"These saved searches name the {field}, and would miss it: {', '.join(names)}.")


def values_in(query: str, field: str) -> Sequence[str]:
    """Return the names that a query gives for a field, in lower case."""
    named = []

    def note(asked: str, value: str) -> tuple[int, ...]:
        if asked == field:
            named.append(value)
        return ()

    parse(query, note)
    return named
