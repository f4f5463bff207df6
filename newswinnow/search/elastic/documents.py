"""The search server's mapping, and a document as it is sent.

The top level is the article as the API gives it, so that Kibana works on it. Our own queries use `find` and
`words`, which hold what the SQLite index holds. Nothing is left out of `_source`: Elastic Serverless refuses
that, and the server's own `_reindex` would lose it.
"""

from typing import Any

from elasticsearch import dsl

from newswinnow.articles.store.articles import JSON_KEYS
from newswinnow.search.documents import NUMBERS, IndexDocument
from newswinnow.search.field_kinds import FlagField
from newswinnow.search.fields import KEYWORD_FIELDS
from newswinnow.search.query import TEXT_FIELDS

_KEYWORD = dsl.Keyword(ignore_above=2048)
_ARTICLE_TYPES: dict[str, dsl.Field] = {
    **dict.fromkeys(["id", "source_id", "story_id", "version"], dsl.Long()),
    **dict.fromkeys(
        ["url", "source", "authors", "image", "kind", "published_from", "modified_from"], _KEYWORD
    ),
    **dict.fromkeys(["language", "domain", "type", "status", "review", "model"], _KEYWORD),
    **dict.fromkeys(["title", "body"], dsl.Text()),
    **dict.fromkeys(["published", "modified", "seen"], dsl.Date(ignore_malformed=True)),
    "score": dsl.Double(),
    "flagged": dsl.Boolean(),
}


def mapping() -> dict[str, Any]:
    built = dsl.Mapping().meta("dynamic", "strict")
    for name in JSON_KEYS:  # those without a type are kept, and not searched
        built.field(name, _ARTICLE_TYPES.get(name, dsl.Object(enabled=False)))
    numbers = {name: dsl.Double() if name == "score" else dsl.Long() for name in NUMBERS}
    keywords = {
        name: dsl.Boolean() if isinstance(field, FlagField) else _KEYWORD
        for name, field in KEYWORD_FIELDS.items()
    }
    built.field("find", dsl.Object(properties=numbers | keywords))
    built.field("words", dsl.Object(properties=dict.fromkeys(TEXT_FIELDS, dsl.Text(analyzer="whitespace"))))
    return built.to_dict()


def source_of(document: IndexDocument) -> dict[str, Any]:
    return document.article.to_json() | {
        "find": document.numbers | document.keywords,
        "words": document.words,
    }
