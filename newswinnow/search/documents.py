"""What an index is told of each article."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from detector.text.words import words
from newswinnow.articles.store.articles import StoredArticle, id_batches
from newswinnow.moments import DAY
from newswinnow.search import store
from newswinnow.search.fields import FIELDS, KEYWORD_FIELDS
from newswinnow.storage.database import Database

# What queries filter, count and sort by, beside the keywords. Moments are Unix seconds.
NUMBERS = ("id", "source_id", "story_id", "published", "seen", "date", "day", "score")
_BETWEEN_TEXTS = " ¦ "  # never a word of a query, so no phrase runs from one name or headline into the next


@dataclass(frozen=True, slots=True)
class IndexDocument:
    """`words` has the words of each text field, separated by spaces."""

    article: StoredArticle
    numbers: dict[str, Any]
    keywords: dict[str, list[str]]
    words: dict[str, str]


def documents_of(database: Database, articles: Sequence[StoredArticle]) -> list[IndexDocument]:
    values = _values(database, list(FIELDS), [article.id for article in articles])
    return [
        IndexDocument(
            article,
            _numbers(article),
            _keywords(article, values[article.id]),
            _words(article, values[article.id]),
        )
        for article in articles
    ]


def keyword(value: object) -> str:
    """Return a value as the indexes hold it: `True` is `true`."""
    return str(value).lower()


def spaced_words(*texts: str) -> str:
    """Return the words of the texts as the indexes hold them."""
    return _BETWEEN_TEXTS.join(" ".join(words(text)) for text in texts)


def lacking_new_fields(database: Database) -> Iterator[list[int]]:
    """Yield the ids of the articles that were indexed before a field of theirs existed.

    Once the caller has taken them all, the fields count as indexed.
    """
    with database.read() as connection:
        indexed = store.fields_indexed(connection)
    if new := [name for name, field in FIELDS.items() if field.values and name not in indexed]:
        for ids in id_batches(database):
            if lacking := list(_values(database, new, ids)):
                yield lacking
        with database.write() as connection:
            store.record_fields_indexed(connection, new)


def _values(database: Database, names: Sequence[str], ids: Sequence[int]) -> dict[int, dict[str, list[Any]]]:
    """Return what the named fields read from SQL, by article and field."""
    found: dict[int, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    with database.read() as connection:
        for name in names:
            read = FIELDS[name].values
            for article_id, value in read(connection, ids) if read else ():
                if value:
                    found[article_id][name].append(value)
    return found


def _numbers(article: StoredArticle) -> dict[str, Any]:
    published = int(moment.timestamp()) if (moment := article.published_at) else None
    seen = int(article.seen.timestamp())
    date = seen if published is None else published
    times = {"published": published, "seen": seen, "date": date, "day": date // DAY}
    return {name: times[name] if name in times else getattr(article, name) for name in NUMBERS}


def _keywords(article: StoredArticle, values: dict[str, list[Any]]) -> dict[str, list[str]]:
    found = {}
    for name, field in KEYWORD_FIELDS.items():
        held = values[name] if field.values else getattr(article, name)
        found[name] = sorted({keyword(each) for each in (held if isinstance(held, list) else [held]) if each})
    return found


def _words(article: StoredArticle, values: dict[str, list[Any]]) -> dict[str, str]:
    return {
        "title": spaced_words(*dict.fromkeys([article.title or "", *values["title"]])),
        "author": spaced_words(*article.authors),
        "body": spaced_words(article.body),
    }
