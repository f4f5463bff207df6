"""The document of an article, and its mapping.

The top level is the article as exports give it, so that Kibana works on it. Our own queries use `find`
and `words`, which hold what the SQLite index holds.
"""

from typing import Any

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.search.index import attributes, text_fields
from newswinnow.search.query import TEXT_FIELDS


def _each(definition: dict[str, Any], names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), definition)


_KEYWORD = {"type": "keyword", "ignore_above": 2048}
_LABELS = _each(_KEYWORD, "language domain type status review")
_VERDICT = {"score": {"type": "double"}, "flagged": {"type": "boolean"}}

DEFINITION = {
    "settings": {"auto_expand_replicas": "0-1"},
    "mappings": {
        "dynamic": "strict",
        "_source": {"excludes": ["words"]},
        "properties": {
            **_each({"type": "long"}, "id source_id story_id version"),
            **_each(_KEYWORD, "url source authors image kind model published_from modified_from"),
            **_each({"type": "text"}, "title body"),
            **_each({"type": "date", "ignore_malformed": True}, "published modified seen"),
            **_each({"type": "object", "enabled": False}, "domain_weights stages passages"),
            **_LABELS,
            **_VERDICT,
            "find": {
                "properties": {
                    **_each({"type": "long"}, "id source_id story_id published seen date day"),
                    **_LABELS,
                    **_VERDICT,
                }
            },
            "words": {
                "properties": {name: {"type": "text", "analyzer": "whitespace"} for name in TEXT_FIELDS}
            },
        },
    },
}


def document(article: StoredArticle) -> dict[str, Any]:
    return article.to_json() | {"find": attributes(article), "words": text_fields(article)}
