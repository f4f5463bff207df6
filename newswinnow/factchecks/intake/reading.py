"""Streaming the fact-checks of a file, whose format is told from its content."""

import io
import json
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from harvester.errors import HarvesterError
from harvester.extraction import MAX_PAGE_BYTES, extract
from newswinnow.errors import InvalidInput
from newswinnow.factchecks.factcheck import FactCheck
from newswinnow.factchecks.fields import read_factcheck
from newswinnow.factchecks.intake import formats
from newswinnow.inputs import one_line
from newswinnow.spreadsheet import unguard
from userfiles import TableRow, read_rows, workbook
from userfiles.json_documents import is_json_lines, json_items
from userfiles.reading import text_rows
from userfiles.text import decodable, open_text, opening_of, read_lines

_REQUIRED = [formats.COLUMNS[name] for name in ("claim", "rating", "url")]
_MOST_LANGUAGE_NOTES = 10


class Arrival(NamedTuple):
    """A fact-check, or what is wrong with the row that should have held one."""

    place: str
    factcheck: FactCheck | None
    problem: str | None = None


class FactCheckFile:
    """The rows of one file. A fault of the whole file raises `UserFileError` or `InvalidInput`."""

    def __init__(
        self, name: str, file: io.BufferedReader, max_bytes: int, note: Callable[[str], object], url: str = ""
    ) -> None:
        """`max_bytes` bounds the unpacked file, and `note` hears of what is passed over."""
        self._name, self._file, self._max_bytes, self._note, self._url = name, file, max_bytes, note, url
        self.next_page_token: str | None = None  # of a reply of Google's API, once it has been read
        self._unknown_languages: set[str] = set()

    def __iter__(self) -> Iterator[Arrival]:
        name = self._name
        if workbook.is_workbook(name, self._file):
            limit = min(self._max_bytes, workbook.MAX_UNPACKED_BYTES)
            return self._table(
                read_rows(name, self._file, _REQUIRED, passed_over=self._sheet, max_workbook_bytes=limit)
            )
        text = open_text(name, self._file, self._max_bytes)
        opening = opening_of(text)
        if is_json_lines(opening):
            return self._json_lines(read_lines(name, text))
        if opening.startswith(("{", "[")):
            items = enumerate(json_items(name, text, formats.LISTS), 1)
            return (each for number, item in items for each in self._json(f"item {number}", item))
        if opening.startswith("<"):
            with decodable(name):
                return self._page(bytes(text.buffer.read(MAX_PAGE_BYTES + 1)))
        return self._table(text_rows(name, read_lines(name, text), _REQUIRED))

    def _table(self, rows: Iterator[TableRow]) -> Iterator[Arrival]:
        columns: dict[str, None] = {}
        for row in rows:
            cells = {column: unguard(cell) for column, cell in row.values.items()}
            cells |= {column: link for column, link in row.links.items() if column in formats.COLUMNS["url"]}
            columns |= dict.fromkeys(column for column, cell in cells.items() if cell)
            yield (
                Arrival(row.place, None, row.problem)
                if row.problem
                else self._arrival(row.place, formats.of_row(cells))
            )
        read = set(formats.of_row({column: column for column in columns}).values())
        if ignored := ", ".join(f'"{column}"' for column in columns if column and column not in read):
            self._note(f"Columns ignored: {ignored[:500]}.")

    def _sheet(self, _title: str, reason: str) -> None:
        self._note(reason)

    def _json_lines(self, lines: Iterator[str]) -> Iterator[Arrival]:
        for number, line in enumerate(lines, 1):
            try:
                value = json.loads(line.strip() or "{}", strict=False)
            except (ValueError, RecursionError):
                yield Arrival(f"line {number}", None, "It is not one whole JSON object.")
            else:
                yield from self._json(f"line {number}", value)

    def _json(self, place: str, value: Any) -> Iterator[Arrival]:
        if isinstance(value, dict) and isinstance(token := value.get("nextPageToken"), str):
            self.next_page_token = token
        return (self._arrival(place, values) for values in formats.in_json(value))

    def _page(self, html: bytes) -> Iterator[Arrival]:
        try:
            article = extract(html, self._url)
        except HarvesterError as error:
            raise InvalidInput(f"{self._name}: {error}") from None
        if not article.claim_reviews:
            raise InvalidInput(f"{self._name} is a web page without ClaimReview markup.")
        for number, review in enumerate(article.claim_reviews, 1):
            yield self._arrival(f"review {number}", formats.of_page(review, article))

    def _arrival(self, place: str, values: formats.Values) -> Arrival:
        if isinstance(checker := values.get("checker"), str):  # or one name would be two in the filter
            values = values | {"checker": unicodedata.normalize("NFC", checker)}
        try:
            factcheck = read_factcheck(values)
        except InvalidInput as error:
            return Arrival(place, None, str(error))
        if not factcheck.url:
            return Arrival(place, None, "It has no url.")
        if not factcheck.lang and (typed := one_line(str(values.get("lang") or ""))):
            self._note_language(place, typed[:40])
        return Arrival(place, factcheck)

    def _note_language(self, place: str, typed: str) -> None:
        """Tell once of each unknown language. The fact-check is kept, since matching needs none."""
        if typed not in self._unknown_languages and len(self._unknown_languages) < _MOST_LANGUAGE_NOTES:
            self._unknown_languages.add(typed)
            self._note(
                f"The language {typed!r}, first in {place}, is unknown and was left out. "
                "Write a code such as en or pt-BR."
            )
