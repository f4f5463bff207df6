"""Adding a filter to the text of a query, and taking it out again."""

import re
from functools import lru_cache

from newswinnow.search.parser import outer_tokens


def term(field: str, value: str) -> str:
    """The query language has no escape for a quotation mark; without it a name still matches by its words."""
    value = re.sub('["“”„]', " ", value).strip()
    is_word = re.fullmatch(r"\w[\w.-]*", value) and value not in ("AND", "OR", "NOT")
    return f"{field}:{value}" if is_word else f'{field}:"{value}"'


def is_narrowed(query: str, by: str) -> bool:
    return by in (_filters(query) or {})


def toggled(query: str, by: str) -> str:
    """`query` narrowed by a `term`, or without the term if it is narrowed by it already."""
    filters = _filters(query)
    if filters is None:
        return f"({query}) {by}"
    if by not in filters:
        return f"{query} {by}".strip()
    start = filters[by]
    return f"{query[:start].rstrip()} {query[start + len(by) :].lstrip()}".strip()


@lru_cache(maxsize=32)  # a page asks once for each facet and bar
def _filters(query: str) -> dict[str, int] | None:
    """Where each `field:value` that stands on its own starts. None if the query has alternatives."""
    tokens = outer_tokens(query)
    kinds = [None, *(token.type for token in tokens), None]
    if "_OR" in kinds:
        return None
    return {
        query[field.start_pos : value.end_pos]: field.start_pos or 0
        for before, field, value, after in zip(kinds, tokens, tokens[1:], kinds[3:], strict=False)
        if field.type == "FIELD" and before not in ("NOT", "_AND") and after != "_AND"
    }
