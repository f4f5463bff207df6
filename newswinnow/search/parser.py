"""The query language's grammar. What each field means is in `fields`."""

from collections.abc import Callable
from functools import cache
from typing import cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from newswinnow.errors import QueryError
from newswinnow.search.fields import FIELDS, Lookup, Term, clause
from newswinnow.search.query import And, Not, Or, Query

MAX_LENGTH = 4000
MAX_TERMS = 200
MAX_DEPTH = 12

_GRAMMAR = rf"""
    ?either: both (_OR both)*
    ?both: unit (_AND? unit)*
    ?unit: NOT unit -> negated
         | FIELD value -> scoped
         | value
    ?value: WORD | QUOTED | BETWEEN | _OPEN either _CLOSE

    _OR.3: /OR(?![^\s("])/
    _AND.3: /AND(?![^\s("])/
    NOT.3: /NOT(?![^\s("])|-(?=[^\s)-])/
    FIELD.2: /(?i:{"|".join(FIELDS)}):/
    BETWEEN.1: /\[ *[^\s\]]+ +(?i:TO) +[^\s\]]+ *\]/
    QUOTED: /"[^"]*"\*?/
    WORD: /[^\s()"]+/
    _OPEN: "("
    _CLOSE: ")"
    %ignore /\s+/
"""
_TYPOGRAPHIC_QUOTES = str.maketrans("“”„", '"""')
_Node = Tree[Token] | Token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="either", parser="lalr", lexer="basic")


def parse(text: str, lookup: Lookup) -> Query:
    """Raises `QueryError`, which points at the fault. An empty query matches every article."""
    if not text.strip():
        return And()
    if len(text) > MAX_LENGTH:
        raise QueryError(f"A query can have at most {MAX_LENGTH:,} characters", MAX_LENGTH)
    try:
        outer_tokens(text)  # for the faults of brackets
        tree = _parser().parse(text.translate(_TYPOGRAPHIC_QUOTES))
    except UnexpectedCharacters as error:
        raise QueryError("This quotation mark is never closed", error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        problem = (
            "Something must follow this" if error.token.type == "$END" else f"{error.token} cannot stand here"
        )
        raise QueryError(problem, error.token.start_pos or 0) from None

    terms = 0

    def term(field: str | None, token: Token) -> Query | None:
        nonlocal terms
        found = clause(field, Term.of(token, token.start_pos or 0), lookup)
        terms += 2 if isinstance(found, And | Or) else 1  # a search server counts the parts
        if terms > MAX_TERMS:
            raise QueryError(f"A query can have at most {MAX_TERMS} terms", token.start_pos or 0)
        return found

    query = _build(tree, None, 0, term)
    if query is None:
        raise QueryError("There is no word to search for", 0)
    return query


def outer_tokens(text: str) -> list[Token]:
    """The tokens that stand outside all brackets, with the outermost brackets themselves."""
    outer: list[Token] = []
    opened: list[int] = []
    for token in _parser().lex(text.translate(_TYPOGRAPHIC_QUOTES)):
        if token.type == "_CLOSE" and opened:
            opened.pop()
        if not opened:
            outer.append(token)
        if token.type == "_OPEN":
            opened.append(token.start_pos or 0)
    if opened:
        raise QueryError("A bracket is never closed", opened[-1])
    return outer


def _build(
    node: _Node, field: str | None, depth: int, term: Callable[[str | None, Token], Query | None]
) -> Query | None:
    """None for a part that holds only punctuation."""
    if isinstance(node, Token):
        return term(field, node)
    if depth > MAX_DEPTH:
        while isinstance(node, Tree):
            node = node.children[0]
        raise QueryError(f"A query can be nested at most {MAX_DEPTH} deep", node.start_pos or 0)
    if node.data == "scoped":
        return _build(node.children[1], cast(Token, node.children[0])[:-1].lower(), depth + 1, term)
    if node.data == "negated":
        part = _build(node.children[1], field, depth + 1, term)
        return part and Not(part)
    parts = tuple(filter(None, (_build(child, field, depth + 1, term) for child in node.children)))
    if len(parts) < 2:
        return parts[0] if parts else None
    return And(parts) if node.data == "both" else Or(parts)
