"""The query language's grammar. What each field means is in `fields`."""

import re
from collections.abc import Callable
from functools import cache
from typing import cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from harvester.urls import web_url
from newswinnow.errors import QueryError
from newswinnow.search.field_kinds import Lookup
from newswinnow.search.fields import FIELDS
from newswinnow.search.links import link_key
from newswinnow.search.query import TEXT_FIELDS, And, Not, OneOf, Or, Query
from newswinnow.search.terms import Term

MAX_LENGTH = 4000
MAX_TERMS = 200
MAX_DEPTH = 12

_GRAMMAR = r"""
    ?either: both (_OR both)*
    ?both: unit (_AND? unit)*
    ?unit: NOT unit -> negated
         | FIELD value -> scoped
         | value
    ?value: WORD | QUOTED | BETWEEN | _OPEN either _CLOSE

    _OR.3: /OR(?![^\s("])/
    _AND.3: /AND(?![^\s("])/
    NOT.3: /NOT(?![^\s("])|-(?=[^\s)-])/
    FIELD.2: /(?ai:{fields}):/
    BETWEEN.1: /\[ *[^\s\]]+ +(?i:TO) +[^\s\]]+ *\]/
    QUOTED: /"[^"]*"\*?/
    WORD: /[^\s()"]+/
    _OPEN: "("
    _CLOSE: ")"
    %ignore /\s+/
"""
_TYPOGRAPHIC_QUOTES = str.maketrans("“”„", '"""')
_UNKNOWN_FIELD = re.compile(r"([A-Za-z]{3,}):[^\s/]")
_Node = Tree[Token] | Token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR.format(fields="|".join(FIELDS)), start="either", parser="lalr", lexer="basic")


def parse(text: str, lookup: Lookup) -> Query:
    """Return the query's tree; an empty one matches every article. `QueryError` points at a fault."""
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
        clause = FIELDS[field].clause if field else _anywhere
        found = clause(Term.of(token, token.start_pos or 0), lookup)
        terms += 2 if isinstance(found, And | Or) else 1  # a search server counts the parts
        if terms > MAX_TERMS:
            raise QueryError(f"A query can have at most {MAX_TERMS} terms", token.start_pos or 0)
        return found

    query = _build(tree, None, 0, term)
    if query is None:
        raise QueryError("There is no word to search for", 0)
    return query


def outer_tokens(text: str) -> list[Token]:
    """Return the tokens that stand outside all brackets, with the outermost brackets themselves."""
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


def _anywhere(term: Term, lookup: Lookup) -> Query | None:
    if not term.quoted and (unknown := _UNKNOWN_FIELD.match(term.text)):
        raise term.fault(
            f"There is no field {unknown[1]}; put this in quotation marks to search for it as text"
        )
    phrase = term.phrase(TEXT_FIELDS)
    if phrase and term.text.lower().startswith(("http://", "https://")):
        linking = OneOf("cites", (link_key(url),) if (url := web_url(term.text)) else ())
        return Or((OneOf("id", lookup("url", term.text)), linking, phrase))
    return phrase


def _build(
    node: _Node, field: str | None, depth: int, term: Callable[[str | None, Token], Query | None]
) -> Query | None:
    """Return the query for a part of the tree, or None if the part holds only punctuation."""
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
