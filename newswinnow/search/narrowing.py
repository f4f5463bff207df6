"""Adding a filter to the text of a query, and taking it out again."""

import re
from functools import lru_cache

from newswinnow.search.field_kinds import MomentField
from newswinnow.search.fields import FIELDS
from newswinnow.search.parser import outer_tokens


def term(field: str, value: str) -> str:
    """Return `field:value` as a query spells it."""
    # The language has no escape for a quotation mark, and without it a name still matches by its words.
    value = re.sub('["“”„]', " ", value).strip()
    is_word = re.fullmatch(r"\w[\w.-]*", value) and value not in ("AND", "OR", "NOT")
    return f"{field}:{value}" if is_word else f'{field}:"{value}"'


def filters(query: str) -> list[str]:
    """Return each `field:value` that narrows the whole query."""
    return list(_filters(query) or {})


def is_narrowed(query: str, by: str) -> bool:
    return by in filters(query)


def narrowed(query: str, *terms: str) -> str:
    """Return a query for the hits that also match the terms."""
    return " ".join(filter(None, [f"({query})" if _filters(query) is None else query.strip(), *terms]))


def toggled(query: str, by: str) -> str:
    """Return the query with a `term` added, or taken out if it is there.

    A period takes the place of the one that its field had.
    """
    if is_narrowed(query, by):
        return _without(query, by)
    field = by.partition(":")[0]
    if isinstance(FIELDS[field], MomentField):
        while other := next((each for each in filters(query) if each.lower().startswith(f"{field}:")), None):
            query = _without(query, other)
    return narrowed(query, by)


def _without(query: str, by: str) -> str:
    start = (_filters(query) or {})[by]
    return f"{query[:start].rstrip()} {query[start + len(by) :].lstrip()}".strip()


@lru_cache(maxsize=32)  # a page asks once for each facet and bar
def _filters(query: str) -> dict[str, int] | None:
    """Return where each `field:value` that stands on its own starts, or None for a query with OR."""
    tokens = outer_tokens(query)
    kinds = [None, *(token.type for token in tokens), None]
    if "_OR" in kinds:
        return None
    return {
        query[field.start_pos : value.end_pos]: field.start_pos or 0
        for before, field, value, after in zip(kinds, tokens, tokens[1:], kinds[3:], strict=False)
        if field.type == "FIELD"
        and value.type != "_OPEN"
        and before not in ("NOT", "_AND")
        and after != "_AND"
    }
