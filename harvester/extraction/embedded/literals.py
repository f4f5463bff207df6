"""Data that a script writes as JavaScript and not as JSON, as Nuxt 2 and SvelteKit do."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]++|\\.)*+")|'(?P<quoted>(?:[^'\\\n]++|\\.)*+)'"""
    r"""|(?P<bare>[^"'{}\[\],:\s][^"'{}\[\],:]*+)(?P<colon>:)?"""
)
_CONSTANTS = ("true", "false")
_PARAMETERS = re.compile(r"=\s*+\(function\(([\w$,]++)\)")
_QUOTE_OR_ESCAPE = re.compile(r'\\.|"')
_IN_DOUBLE_QUOTES = {'"': '\\"', "\\'": "'"}


def as_json(script: str) -> str:
    """Return the script with its literals spelled as JSON. A number, a call or any other code is null."""
    return _respelled(script, _arguments(script))


def _arguments(script: str) -> dict[str, str]:
    """Return the JSON of each name in `(function(a,b){...}("x",1))`, by which Nuxt spells a value once."""
    if parameters := _PARAMETERS.search(script):
        given = script.rpartition("}(")[2].rstrip("); \n")
        with suppress(ValueError, RecursionError):
            values = json.loads(f"[{_respelled(given, {})}]", strict=False)
            return dict(zip(parameters[1].split(","), map(json.dumps, values), strict=False))
    return {}


def _respelled(code: str, names: Mapping[str, str]) -> str:
    def respell(token: re.Match[str]) -> str:
        if token["quoted"] is not None:
            inside = _QUOTE_OR_ESCAPE.sub(lambda at: _IN_DOUBLE_QUOTES.get(at[0], at[0]), token["quoted"])
            return f'"{inside}"'
        if token["string"] or (word := token["bare"].strip()) in _CONSTANTS:
            return token[0]
        return f"{json.dumps(word)}:" if token["colon"] else names.get(word, "null")

    return _TOKEN.sub(respell, code)
