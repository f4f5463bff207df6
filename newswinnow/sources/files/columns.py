"""Which row of a table of sources is its header, and which column holds what."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from newswinnow.sources.spec import FIELDS
from newswinnow.sources.values import addresses_in, is_address
from userfiles import TableRow
from userfiles.rows import RawRow, column_name

_KNOWN_HEADINGS = {heading for field in FIELDS.values() for heading in field.headings}
_COMMENT = re.compile(r"#\s*\w")  # `#` alone heads a column of numbers


@dataclass(frozen=True, slots=True)
class ColumnUse:
    """A column's heading, and the field that it was read as. One that has no field was ignored."""

    sheet: str | None
    heading: str | None  # none for a list without a header, of which only the addresses are read
    field: str | None


def find_header(head: Sequence[RawRow]) -> RawRow | None:
    """Return the row above the first address that looks most like a header, if any does."""
    above = list(takewhile(lambda row: not (row.links or any(map(is_address, row.cells))), head))
    best = max((row for row in above if not _COMMENT.match(row.cells[0])), key=header_likeness, default=None)
    if best is None or (likeness := header_likeness(best))[0]:
        return best
    # With no heading that we know, it takes several columns and addresses below to make a table.
    is_table = likeness[1] > 1 and len(above) < len(head)
    return best if is_table and not any(addresses_in(" ".join(row.cells)) for row in above) else None


def header_likeness(row: RawRow) -> tuple[int, int]:
    """Return how many of the row's cells are known headings, and how many are filled."""
    headings = list(filter(None, map(_plain, row.cells)))
    return sum(heading in _KNOWN_HEADINGS for heading in headings), len(headings)


def distinct_headings(cells: Sequence[str]) -> list[str]:
    """Return the headings as they were typed. An empty or repeated one is told by its place."""
    headings: dict[str, str] = {}
    for place, cell in enumerate(cells, 1):
        typed = " ".join(cell.split())
        while not typed or column_name(typed) in headings:
            typed = f"{typed} (column {place})".strip()
        headings[column_name(typed)] = typed
    return list(headings.values())


def columns_by_field(columns: Sequence[str], rows: Sequence[TableRow]) -> dict[str, list[str]]:
    """Return the columns to read each field from. Only the address can have several, the best first."""
    plain = {_plain(column): column for column in reversed(columns)}
    named = {
        name: [plain[heading] for heading in dict.fromkeys(field.headings) if heading in plain]
        for name, field in FIELDS.items()
    }
    settings = {name: found[:1] for name, found in named.items() if found and name != "url"}
    taken = {column for [column] in settings.values()}
    addresses = _address_columns(columns, rows, named["url"], taken)
    # A name may carry its address as a link. One that is the address is no name.
    spelled_out = {
        column for column in taken & set(addresses) if not any(column in row.links for row in rows)
    }
    return {"url": addresses} | {
        name: found for name, found in settings.items() if found[0] not in spelled_out
    }


def address_in(row: TableRow, column: str) -> str | None:
    """Return the address that a cell shows, or else the one that it links to."""
    shown, linked = row.values.get(column, "").strip(), row.links.get(column, "")
    return next(filter(is_address, (shown, linked)), None)


def _address_columns(
    columns: Sequence[str], rows: Sequence[TableRow], named: list[str], taken: set[str]
) -> list[str]:
    """Return the columns that are named as addresses and hold some, and any other that holds more."""
    hosts = _hosts_by_column(rows)
    found = [column for column in named if hosts[column]]
    others = [column for column in columns if hosts[column] and column not in found]
    untaken = [column for column in others if column not in taken]
    # Hosts are counted, so that a column of profiles on one social network loses to the outlets' own.
    best = max(untaken or ([] if found else others), key=lambda column: len(hosts[column]), default=None)
    if best and len(hosts[best]) > len(set().union(*(hosts[column] for column in found))):
        found.append(best)
    return found or named


def _hosts_by_column(rows: Sequence[TableRow]) -> defaultdict[str, set[str]]:
    hosts = defaultdict(set)
    for row in rows:
        for column in {*row.values, *row.links}:
            if address := address_in(row, column):
                hosts[column].add(address.split("://")[-1].partition("/")[0])
    return hosts


def _plain(heading: str) -> str:
    """Return one string for `Feed_URL`, `Feed URL:` and `feed-url*`."""
    return " ".join(re.sub(r"[\W_]", " ", heading).lower().split())
