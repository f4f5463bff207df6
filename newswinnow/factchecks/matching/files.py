"""Matching the texts of a file with the fact-checks, without storing the texts."""

from collections.abc import Callable, Iterator
from itertools import islice, repeat
from pathlib import Path
from typing import Any

from detector.claims import NewsText
from harvester.urls import web_url
from newswinnow.articles.scoring import TEXT_COLUMNS, echoed
from newswinnow.factchecks.matching.engine import MatchingEngine
from newswinnow.factchecks.matching.match import Match
from newswinnow.factchecks.matching.unstored_texts import described
from newswinnow.storage.keys import address_key
from userfiles import TableRow, read_table

_BATCH = 32


def match_file(
    engine: MatchingEngine | None, path: Path, note: Callable[[str], object]
) -> Iterator[dict[str, Any]]:
    """Yield each row's matches, beside its `id` and `url`. Without fact-checks it takes no engine."""
    rows = read_table(path, [TEXT_COLUMNS], note=note)
    while batch := list(islice(rows, _BATCH)):
        texts = [_text(row) for row in batch]
        for row, matches in zip(batch, _matches(engine, texts) if engine else repeat([]), strict=False):
            yield echoed(row) | {"matches": [flattened(match) for match in matches]}


def flattened(match: Match) -> dict[str, Any]:
    """Return a match with the main fields of its fact-check, as the command line prints it."""
    factcheck = {name: getattr(match.factcheck, name) for name in ("url", "claim", "rating", "checker")}
    found = {name: getattr(match, name) for name in ("stance", "score", "start", "end", "debunked", "listed")}
    return factcheck | found | {"factcheck": match.factcheck.id, "rating_class": match.factcheck.rating_class}


def _matches(engine: MatchingEngine, texts: list[NewsText]) -> Iterator[list[Match]]:
    for text, found in zip(texts, engine.compare(texts).texts, strict=True):
        yield described(engine.database, text, found.matches)


def _text(row: TableRow) -> NewsText:
    url = web_url(row.first(("url",)))
    title, language = row.first(("title", "headline")), row.first(("language", "lang"))
    return NewsText(row.first(TEXT_COLUMNS), title, url and address_key(url), language or None)
