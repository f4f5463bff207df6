"""The `Index` behind an alias."""

import json
import time
from array import array
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import Unavailable
from newswinnow.search.elastic.documents import DEFINITION, document
from newswinnow.search.elastic.queries import compiled, sort_keys
from newswinnow.search.elastic.server import Refusal, Server, reason
from newswinnow.search.index import Hit, Order
from newswinnow.search.query import Query

_BULK_BYTES = 10_000_000
_PAUSES = (0.2, 1, 4)  # before what a busy server turned away is sent again
_SCROLL_SIZE = 10_000
_SCROLL_TIME = "2m"
_MISSING = "index_not_found_exception"
_SUPERSEDED = "version_conflict_engine_exception"
# By type, since status 400 also stands for a closed index, which is no fault of the document.
_BAD_DOCUMENT = ("document_parsing_exception", "mapper_parsing_exception", "strict_dynamic_mapping_exception")


class ElasticIndex:
    """`name` is the alias, or with `staged` an index that is being filled and that nobody searches yet."""

    def __init__(self, server: Server, name: str, *, staged: bool = False) -> None:
        self._server, self._name, self._staged = server, name, staged

    def put(self, articles: Sequence[StoredArticle]) -> dict[int, str]:
        actions = {}
        for article in articles:
            header = {
                "index": {"_id": str(article.id), "version": article.revision, "version_type": "external_gte"}
            }
            actions[article.id] = f"{json.dumps(header)}\n{json.dumps(document(article))}"
        return self._bulk(actions)

    def remove(self, ids: Collection[int]) -> None:
        self._ensure_alias()  # a deletion cannot be made to require one
        self._bulk({article_id: json.dumps({"delete": {"_id": str(article_id)}}) for article_id in ids})

    @contextmanager
    def rebuilding(self) -> Iterator["ElasticIndex"]:
        self._ensure_alias()
        fresh = f"{self._name}-{time.time_ns() // 1000}"
        # Its own alias lets writes require one, so that they cannot bring back an index that was deleted.
        staging = f"{fresh}-staged"
        self._server.ask("PUT", f"/{fresh}", DEFINITION | {"aliases": {staging: {}}})
        yield ElasticIndex(self._server, staging, staged=True)
        self._server.ask("POST", f"/{fresh}/_refresh")
        # What an interrupted rebuild left goes too. Other indices that share the prefix are not ours.
        ours = [
            {"remove_index": {"index": name}}
            for name, entry in self._server.ask("GET", f"/{self._name}-*/_alias").items()
            if name != fresh and entry["aliases"].keys() & {self._name, f"{name}-staged"}
        ]
        switch = [
            {"add": {"index": fresh, "alias": self._name}},
            {"remove": {"index": fresh, "alias": staging}},
        ]
        self._server.ask("POST", "/_aliases", {"actions": [*switch, *ours]})

    def find(self, query: Query, order: Order, limit: int, after: Hit | None = None) -> list[Hit]:
        body = _hits(query, order, limit) | {"track_total_hits": False}
        if after:
            body["search_after"] = after
        return [Hit(*hit["sort"]) for hit in self._search(body)["hits"]["hits"]]

    def every_id(self, query: Query, order: Order) -> Iterator[int]:
        # A scroll is the one snapshot that all three servers offer alike. It is read to its end at once,
        # so that a slow reader cannot let it expire.
        ids = array("q")
        answer = self._search(_hits(query, order, _SCROLL_SIZE), f"&scroll={_SCROLL_TIME}")
        total = answer["hits"]["total"]["value"]
        while hits := answer["hits"]["hits"]:
            ids.extend(int(hit["_id"]) for hit in hits)
            answer = self._server.ask(
                "POST", "/_search/scroll", {"scroll": _SCROLL_TIME, "scroll_id": answer["_scroll_id"]}
            )
        with suppress(Refusal):
            self._server.ask("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})
        if len(ids) != total:
            raise Unavailable(f"The search server gave {len(ids)} of {total} hits.")
        return iter(ids)

    def count(self, query: Query) -> int:
        answer = self._search({"query": compiled(query), "size": 0, "track_total_hits": True})
        return answer["hits"]["total"]["value"]

    def tally(self, query: Query, fields: Sequence[str]) -> dict[str, dict[Any, int]]:
        wanted = {field: {"terms": {"field": f"find.{field}", "size": 50_000}} for field in fields}
        found = self._search({"query": compiled(query), "size": 0, "aggs": wanted})["aggregations"]
        return {
            field: {bucket["key"]: bucket["doc_count"] for bucket in found[field]["buckets"]}
            for field in fields
        }

    def _search(self, body: dict[str, Any], parameters: str = "") -> Any:
        # A fixed preference keeps to one replica: their scores differ, which would upset paging by relevance.
        target = f"/{self._name}/_search?allow_partial_search_results=false&preference=newswinnow{parameters}"
        for pause in _PAUSES:
            try:
                return self._server.ask("POST", target, body)
            except Refusal as refusal:
                if refusal.kind == _MISSING:
                    self._ensure_alias()
                elif refusal.status == 503:  # as when another process has only just made the index
                    time.sleep(pause)
                else:
                    raise
        return self._server.ask("POST", target, body)

    def _bulk(self, actions: dict[int, str]) -> dict[int, str]:
        """Send each article's action until it is taken or refused for good, and return the refusals."""
        refused, trouble = {}, ""
        # Refreshing makes a finished job searchable, which alerts rely on.
        target = f"/{self._name}/_bulk?require_alias=true&refresh={json.dumps(not self._staged)}"
        for pause in (0, *_PAUSES):
            if actions:
                time.sleep(pause)
            items = [
                item
                for lines in _bounded(list(actions.values()))
                for item in self._server.ask("POST", target, lines)["items"]
            ]
            results = {
                article_id: next(iter(item.values())) for article_id, item in zip(actions, items, strict=True)
            }
            for article_id, result in results.items():
                fault = result.get("error", {}).get("type")
                if fault in _BAD_DOCUMENT:
                    refused[article_id] = f"The search server refused it: {reason(result['error'])}"
                elif fault not in (None, _SUPERSEDED):
                    trouble = reason(result["error"])
                    continue
                del actions[article_id]
            if not actions:
                return refused
            if trouble.startswith(_MISSING):
                self._ensure_alias()
        raise Unavailable(f"The search server takes no writes: {trouble}.")

    def _ensure_alias(self) -> None:
        if self._staged:
            return
        try:
            self._server.ask("GET", f"/_alias/{self._name}")
        except Refusal as absent:
            if absent.status != 404:
                raise
            try:  # one name for the first index, so that processes which race make only one
                self._server.ask("PUT", f"/{self._name}-0", DEFINITION | {"aliases": {self._name: {}}})
            except Refusal as refusal:
                if refusal.kind != "resource_already_exists_exception":
                    raise


def _hits(query: Query, order: Order, size: int) -> dict[str, Any]:
    return {"query": compiled(query), "sort": sort_keys(query, order), "size": size, "_source": False}


def _bounded(lines: list[str]) -> Iterator[list[str]]:
    """Cut a bulk request, since the server refuses a whole one of over 100 MB."""
    chunk: list[str] = []
    size = 0
    for line in lines:
        if chunk and size + len(line) > _BULK_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(line)
        size += len(line)
    if chunk:
        yield chunk
