"""The articles in a table: CSV, xlsx or JSON Lines."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from harvester.article import Article, PageKind
from harvester.errors import HarvesterError
from harvester.extraction import read_timestamp
from harvester.extraction.body.content import within_limit
from harvester.extraction.markup.text import storable
from harvester.extraction.metadata.language import language_of
from harvester.urls import clean_url, source_url
from newswinnow.errors import InvalidInput
from newswinnow.inputs import MAX_NAME, one_line
from newswinnow.sources.archives.records import ArchiveRecord
from newswinnow.spreadsheet import unguard
from userfiles import TableRow, read_rows
from userfiles.rows import list_as_typed

_URL, _TEXT = ("url", "link", "address"), ("text", "body")
_TITLE, _PUBLISHED, _AUTHORS = ("title", "headline"), ("published", "date"), ("authors", "author")
_LONGEST_TITLE = 1000


def table_records(path: Path, skip: int, note: Callable[[str], object]) -> Iterator[ArchiveRecord]:
    """Stream what each row after the first `skip` holds. `note` hears of the sheets that are not read."""
    with path.open("rb") as file:
        rows = read_rows(str(path), file, [_URL, _TEXT], passed_over=lambda _, why: note(why))
        for number, row in islice(enumerate(rows, 1), skip, None):
            try:
                source_name = one_line(_cell(row, ("source",)))[:MAX_NAME] or None
                yield ArchiveRecord(number, row.place, _article(row), source_name=source_name)
            except (InvalidInput, HarvesterError) as error:
                yield ArchiveRecord(number, row.place, problem=str(error))


def _article(row: TableRow) -> Article:
    if row.problem:
        raise InvalidInput(row.problem)
    url, text = _cell(row, _URL), storable(_cell(row, _TEXT).replace("\r\n", "\n"))
    if not url or not text:
        raise InvalidInput(f"The row has no {'text' if url else 'url'}.")
    body, title = within_limit(text), one_line(_cell(row, _TITLE))[:_LONGEST_TITLE]
    language = language_of(f"{title} {body}", _cell(row, ("language", "lang")))
    published = _published(_cell(row, _PUBLISHED), language)
    is_whole = body == text and _cell(row, ("kind",)) != PageKind.PARTIAL
    return Article(
        url=clean_url(source_url(url)),
        kind=PageKind.ARTICLE if is_whole else PageKind.PARTIAL,
        title=title or None,
        authors=_authors(_cell(row, _AUTHORS)),
        published=published,
        published_from=published and "import",
        body=body,
        language=language,
    )


def _cell(row: TableRow, names: tuple[str, ...]) -> str:
    return unguard(row.first(names)).strip()


def _published(cell: str, language: str | None) -> str | None:
    if not cell:
        return None
    # Whoever made the table need not share the article's language, so that cannot settle 03/04/2024.
    moment = read_timestamp(cell, language, by_machine=True)
    if moment is None:
        raise InvalidInput(f"{cell[:40]!r} is no date, or could be either of two. Write it as 2024-03-31.")
    return moment.isoformat()


def _authors(cell: str) -> tuple[str, ...]:
    """Return the names in a JSON list, or between semicolons."""
    return tuple(filter(None, map(one_line, list_as_typed(cell).split(";"))))
