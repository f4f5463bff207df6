"""The `Index` behind an alias."""

import json
import threading
import time
from array import array
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from elasticsearch.dsl import Search, aggs

from newswinnow import deadline
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import Unavailable
from newswinnow.search.documents import documents_of
from newswinnow.search.elastic import bulk
from newswinnow.search.elastic.documents import mapping, source_of
from newswinnow.search.elastic.queries import compiled, hits, matching
from newswinnow.search.elastic.server import MISSING_INDEX, PAUSES, Refusal, Server
from newswinnow.search.index import Hit, Order
from newswinnow.search.query import Query
from newswinnow.storage.database import Database

_MAX_BUCKETS = 50_000
_PARTS_AT_ONCE = 8  # of twenty years each, since an answer may have at most 65,535 buckets
_SCROLL_SIZE = 10_000
_SCROLL_TIME = "2m"


class ElasticIndex:
    """`name` is the alias, or with `staged` an index that is being filled and that nobody searches yet."""

    def __init__(self, database: Database, server: Server, name: str, *, staged: bool = False) -> None:
        self._database, self._server, self._name, self._staged = database, server, name, staged
        self._has_every_field = staged

    def put(self, articles: Sequence[StoredArticle]) -> dict[int, str]:
        if not self._has_every_field:  # an earlier release may have made the index
            self._ensure_alias()
            self._server.ask("PUT", f"/{self._name}/_mapping", mapping())
            self._has_every_field = True
        actions = {}
        for document in documents_of(self._database, articles):
            article = document.article
            header = {"_id": str(article.id), "version": article.revision, "version_type": "external_gte"}
            actions[article.id] = f"{json.dumps({'index': header})}\n{json.dumps(source_of(document))}"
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
        self._create(fresh, staging)
        yield ElasticIndex(self._database, self._server, staging, staged=True)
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
        search = hits(query, order, limit).extra(track_total_hits=False)
        if after:
            search = search.extra(search_after=list(after))
        return [Hit(*hit["sort"]) for hit in self._search(search)["hits"]["hits"]]

    def every_id(self, query: Query, order: Order) -> Iterator[int]:
        # A scroll is the one snapshot that all three servers offer alike. It is read to its end at once,
        # so that a slow reader cannot let it expire.
        ids = array("q")
        answer = self._search(hits(query, order, _SCROLL_SIZE), f"&scroll={_SCROLL_TIME}")
        total = answer["hits"]["total"]["value"]
        while found := answer["hits"]["hits"]:
            ids.extend(int(hit["_id"]) for hit in found)
            answer = self._await(
                "/_search/scroll", {"scroll": _SCROLL_TIME, "scroll_id": answer["_scroll_id"]}
            )
        with suppress(Refusal):
            self._server.ask("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})
        if len(ids) != total:
            raise Unavailable(f"The search server gave {len(ids)} of {total} hits.")
        return iter(ids)

    def count(self, query: Query) -> int:
        return self._search(matching(query).extra(track_total_hits=True))["hits"]["total"]["value"]

    def tally(self, query: Query, fields: Collection[str]) -> dict[str, dict[Any, int]]:
        search = matching(query)
        for field in sorted(fields):
            search.aggs.bucket(field, _by_value(field))
        found = self._search(search)["aggregations"]
        return {field: _counts(found[field]) for field in fields}

    def tally_days(self, query: Query, parts: Sequence[Query]) -> list[dict[int, int]]:
        tallies = []
        for start in range(0, len(parts), _PARTS_AT_ONCE):
            search, some = matching(query), parts[start : start + _PARTS_AT_ONCE]
            for number, part in enumerate(some):
                search.aggs.bucket(str(number), aggs.Filter(compiled(part))).bucket("day", _by_value("day"))
            found = self._search(search)["aggregations"]
            tallies += [_counts(found[str(number)]["day"]) for number in range(len(some))]
        return tallies

    def _search(self, search: Search[Any], parameters: str = "") -> Any:
        if limit := deadline.current.get():  # a second later than our own, whose message is the plainer
            search = search.extra(timeout=f"{max(limit.seconds_left, 0) + 1:.0f}s")
        # A fixed preference keeps to one replica: their scores differ, which would upset paging by relevance.
        target = f"/{self._name}/_search?allow_partial_search_results=false&preference=newswinnow{parameters}"
        for pause in PAUSES:
            try:
                return self._await(target, search.to_dict())
            except Refusal as refusal:
                if refusal.kind == MISSING_INDEX:
                    self._ensure_alias()
                elif refusal.status == 503:  # as when another process has only just made the index
                    time.sleep(pause)
                else:
                    raise
        return self._await(target, search.to_dict())

    def _await(self, target: str, body: dict[str, Any]) -> Any:
        """Return the server's answer. A thread fetches it, since a request cannot be interrupted."""
        if not deadline.current.get():
            return self._server.ask("POST", target, body)
        ended, pool = threading.Event(), ThreadPoolExecutor(1)
        with deadline.interruptible(ended.set):
            answer = pool.submit(self._server.ask, "POST", target, body)
            answer.add_done_callback(lambda _: ended.set())
            pool.shutdown(wait=False)
            ended.wait()
            return answer.result(timeout=0)

    def _bulk(self, actions: dict[int, str]) -> dict[int, str]:
        # Refreshing makes an article searchable as soon as its job has finished.
        target = f"/{self._name}/_bulk?require_alias=true&refresh={json.dumps(not self._staged)}"
        return bulk.send(self._server, target, actions, self._ensure_alias)

    def _ensure_alias(self) -> None:
        if self._staged:
            return
        try:
            self._server.ask("GET", f"/_alias/{self._name}")
        except Refusal as absent:
            if absent.status != 404:
                raise
            try:  # one name for the first index, so that processes which race make only one
                self._create(f"{self._name}-0", self._name)
            except Refusal as refusal:
                if refusal.kind != "resource_already_exists_exception":
                    raise

    def _create(self, index: str, alias: str) -> None:
        self._server.ask("PUT", f"/{index}", {"mappings": mapping(), "aliases": {alias: {}}})
        with suppress(Refusal):  # Elastic Serverless chooses the replicas itself
            self._server.ask("PUT", f"/{index}/_settings", {"auto_expand_replicas": "0-1"})


def _by_value(field: str) -> aggs.Terms[Any]:
    return aggs.Terms(field=f"find.{field}", size=_MAX_BUCKETS)


def _counts(aggregation: dict[str, Any]) -> dict[Any, int]:
    return {each.get("key_as_string", each["key"]): each["doc_count"] for each in aggregation["buckets"]}
