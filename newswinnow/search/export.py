"""Every hit of a search as a file, and the manifest by which the file can be cited."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from importlib.metadata import version
from itertools import islice
from typing import Any

from newswinnow import spreadsheet
from newswinnow.articles.store.articles import JSON_KEYS
from newswinnow.errors import InvalidInput
from newswinnow.moments import now
from newswinnow.search import store
from newswinnow.search.finder import Finder
from newswinnow.search.index import Order

COLUMNS = (*JSON_KEYS, "list", "tags", "reviewer", "reviewed", "note", "matches")
MAX_WORKBOOK_ROWS = 100_000  # a workbook is whole before its first byte is sent
_LINES_AT_ONCE = 100  # each write to a client has a cost of its own


class ExportFormat(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"


class ArticleExport:
    """One export. With `for_excel`, CSV gets a byte-order mark, and no cell is longer than Excel can hold."""

    def __init__(
        self,
        finder: Finder,
        text: str,
        file_format: ExportFormat,
        order: Order = Order.NEWEST,
        limit: int | None = None,
        *,
        for_excel: bool = False,
    ) -> None:
        self._finder, self._text, self._query = finder, text, finder.parse(text)
        self._format, self._order, self._limit, self._for_excel = file_format, order, limit, for_excel
        self._started, self._checksum = now(), hashlib.sha256()
        self._models: Counter[str] = Counter()
        self.rows = 0

    def expected_rows(self) -> int:
        hits = self._finder.count(self._query)
        return min(hits, self._limit or hits)

    def chunks(self) -> Iterator[bytes]:
        """Yield the file. The index is asked before the first chunk, so its failure starts no file."""
        for chunk in self._workbook() if self._format is ExportFormat.XLSX else self._text_chunks():
            self._checksum.update(chunk)
            yield chunk

    def manifest(self) -> bytes:
        """Return the JSON that says what the file holds. Call it after the last chunk."""
        facts = {
            "query": self._text,
            "sort": self._order,
            "limit": self._limit,
            "exported_at": self._started.isoformat(timespec="seconds"),
            "software": f"newswinnow {version('newswinnow')}",
            "models": self._models,
            "rows": self.rows,
            "format": self._format,
            "sha256": self._checksum.hexdigest(),
        }
        return json.dumps(facts, ensure_ascii=False, indent=2).encode() + b"\n"

    def _text_chunks(self) -> Iterator[bytes]:
        if self._format is ExportFormat.JSONL:
            lines: Iterator[str] = (json.dumps(each, ensure_ascii=False) + "\n" for each in self._records())
        else:
            as_lines = spreadsheet.excel_csv_lines if self._for_excel else spreadsheet.csv_lines
            lines = as_lines(COLUMNS, map(dict.values, self._records()))
        return iter(lambda: "".join(islice(lines, _LINES_AT_ONCE)).encode(), b"")

    def _workbook(self) -> Iterator[bytes]:
        if (rows := self.expected_rows()) > MAX_WORKBOOK_ROWS:
            raise InvalidInput(
                f"A workbook takes at most {MAX_WORKBOOK_ROWS:,} articles, and this search has {rows:,}: "
                "narrow it, or export CSV."
            )
        return spreadsheet.workbook_chunks("Articles", COLUMNS, map(dict.values, self._records()))

    def _records(self) -> Iterator[dict[str, Any]]:
        for batch in self._finder.batches(self._query, self._order, self._limit):
            ids = [article.id for article in batch]
            with self._finder.database.read() as connection:
                details, matches = (
                    store.export_details(connection, ids),
                    store.export_matches(connection, ids),
                )
            for article in batch:
                if article.id in details:  # or else it was deleted this instant
                    self.rows += 1
                    self._models.update([article.model] if article.model else [])
                    yield article.to_json() | details[article.id] | {"matches": matches.get(article.id, [])}
