"""The JSON values in a page's scripts, as the common frameworks write them."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from harvester.extraction.embedded.literals import as_json

_SHORTEST_DATA = 400
_MOST_VALUES = 50  # tried in one script
_MOST_CHARACTERS = 3_000_000  # read in one page
_DEEPEST_REFERENCE = 30

_DECODER = json.JSONDecoder(strict=False)
# The whole script, `window.state = {...}`, or `JSON.parse("...")`.
_VALUE_START = re.compile(r'(?:^|=)\s*+(?=\{\s*+"|\[\s*+[{["])|JSON\.parse\((?=")')
_OBJECT_START = re.compile(r'(?=\{\s*+")')
_LITERAL_TITLE = re.compile(r"[{,]\s*+(?:title|headline)\s*+:")
_IN_SINGLE_QUOTES = re.compile(r"JSON\.parse\(('(?:[^'\\]++|\\.)*+')")
_PERCENT_ENCODED = re.compile(r'"(%7B%22[^"]*+)"')
_DATA_ATTRIBUTES = ("data-page", "data-props", "data-react-props")
_HOLDERS = 'script:not([src], [type*="ld+json" i])' + "".join(
    f', [{name}^="{{"]' for name in _DATA_ATTRIBUTES
)
_UNDEFINED = re.compile(r'(?<=":)undefined(?=[,}])')
_FLIGHT_CHUNK = "self.__next_f.push("
_FLIGHT_ROW = re.compile(rb"([0-9a-f]+):(?:T([0-9a-f]{1,7}),)?")


def script_values(tree: LexborHTMLParser) -> Iterator[Any]:
    """Yield the values of the page's hydration data."""
    room, flight = _MOST_CHARACTERS, []
    for node in tree.css(_HOLDERS):
        attributes = (node.attrs.get(name) or "" for name in _DATA_ATTRIBUTES)
        script = node.text() if node.tag == "script" else "".join(attributes)
        if (room := room - len(script)) < 0:
            break
        if script.startswith(_FLIGHT_CHUNK):
            chunk = _decoded(script, len(_FLIGHT_CHUNK))[0]
            flight += [part for part in chunk if isinstance(part, str)] if isinstance(chunk, list) else []
        elif len(script) >= _SHORTEST_DATA:
            for value in _values(_UNDEFINED.sub("null", script), _VALUE_START):
                is_table = isinstance(value, list) and "data-nuxt-data" in node.attrs
                yield _from_table(value) if is_table or node.id == "__NUXT_DATA__" else value
            yield from _spelled_otherwise(script)
    if flight:
        yield _flight_rows("".join(flight).encode(errors="ignore"))


def _spelled_otherwise(script: str) -> Iterator[Any]:
    """Yield the data that is written as JavaScript, or as JSON in single quotes or in percent-encoding."""
    if _LITERAL_TITLE.search(script):
        yield from _values(as_json(script), _OBJECT_START)
    for quoted in _IN_SINGLE_QUOTES.findall(script):
        yield _decoded(as_json(quoted), 0)[0]
    yield from map(unquote, _PERCENT_ENCODED.findall(script))


def _values(script: str, starts: re.Pattern[str]) -> Iterator[Any]:
    end = 0
    for _ in range(_MOST_VALUES):
        if not (start := starts.search(script, end)):
            break
        value, end = _decoded(script, start.end())
        yield _decoded(value, 0)[0] if isinstance(value, str) else value


def _decoded(text: str, start: int) -> tuple[Any, int]:
    """Return the JSON value that begins at `start` and its end, or None and where to look for the next."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        return None, max(error.pos, start + 1)
    except (ValueError, RecursionError):
        return None, len(text)


def _from_table(table: Any) -> Any:
    """Return the value of Nuxt's payload: a flat list in which each member is the index of its value."""
    seen: set[int] = set()

    def value_at(index: Any, depth: int) -> Any:
        if not isinstance(index, int) or not 0 <= index < len(table) or depth > _DEEPEST_REFERENCE:
            return None
        value = table[index]
        if not isinstance(value, dict | list):
            return value
        if index in seen:
            return None
        seen.add(index)
        if isinstance(value, dict):
            return {key: value_at(member, depth + 1) for key, member in value.items()}
        return [value_at(member, depth + 1) for member in value]

    return value_at(0, 0) if isinstance(table, list) else None


def _flight_rows(stream: bytes) -> list[Any]:
    """Return the rows that Next.js streams. A long text is a row of its own, which `"$1a"` refers to."""
    texts: dict[str, str] = {}
    lines, at = [], 0
    while row := _FLIGHT_ROW.search(stream, at):
        if row[2]:
            at = row.end() + int(row[2], 16)
            texts[f"${row[1].decode()}"] = stream[row.end() : at].decode(errors="ignore")
        else:
            at = stream.find(b"\n", row.end()) + 1 or len(stream)
            lines.append(stream[row.end() : at].decode(errors="ignore"))

    def with_texts(members: dict[str, Any]) -> dict[str, Any]:
        return {key: texts.get(v, v) if isinstance(v, str) else v for key, v in members.items()}

    rows = []
    for line in islice((line for line in lines if line.startswith(("[", "{"))), _MOST_VALUES * _MOST_VALUES):
        try:
            rows.append(json.loads(line, object_hook=with_texts))
        except (ValueError, RecursionError):
            continue
    return rows
