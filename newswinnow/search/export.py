"""Articles as lines of a file."""

import json
from collections.abc import Iterable, Iterator

from newswinnow.articles.store.articles import JSON_KEYS, StoredArticle
from newswinnow.spreadsheet import csv_lines


def as_jsonl(articles: Iterable[StoredArticle]) -> Iterator[str]:
    return (json.dumps(article.to_json(), ensure_ascii=False) + "\n" for article in articles)


def as_csv(articles: Iterable[StoredArticle]) -> Iterator[str]:
    return csv_lines(JSON_KEYS, (article.to_json().values() for article in articles))
