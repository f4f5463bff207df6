"""CSV that a spreadsheet can open safely."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class _Echo:
    def write(self, line: str) -> str:
        return line


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    writer = csv.writer(_Echo())
    return (writer.writerow(map(guarded, row)) for row in chain([header], rows))


def unguard(cell: str) -> str:
    """Undo the apostrophe of `guarded`."""
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell[1:]) else cell


def guarded(value: object) -> object:
    """A value as a cell. Text that would run as a formula gets an apostrophe in front."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    elif isinstance(value, bool | dict | list):
        value = json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _looks_like_formula(value) else value


def _looks_like_formula(text: str) -> bool:
    return text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
