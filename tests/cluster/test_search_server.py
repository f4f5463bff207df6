"""What only a search server can get wrong."""

import http.client
import json
import ssl
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest
import trustme
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newswinnow.errors import QueryError, Unavailable
from newswinnow.installation import Installation
from newswinnow.jobs.store import backlog
from newswinnow.search.elastic.server import Server
from newswinnow.search.index import Order
from newswinnow.search.query import And
from tests.support.installation import add_article, add_source, load_article, work_off

pytestmark = pytest.mark.cluster

_WORDS = [
    "tide",
    "Tides",
    "tidal",
    "café",
    "CAFE",
    "don't",
    "covid-19",
    "19",
    "Straße",
    "ø",
    "北京",
    "京都",
    "İz",
    "a_b",
    "ﬁn",
]
_TEXT = st.lists(st.sampled_from(_WORDS), min_size=1, max_size=3).map(" ".join)
_TERM = st.one_of(
    st.tuples(
        st.sampled_from(["", "", "title:", "author:", "body:"]),
        st.sampled_from(_WORDS)
        | _TEXT.map('"{}"'.format)
        | st.sampled_from(_WORDS).map(lambda word: f"{word[:3]}*"),
    ).map("".join),
    st.sampled_from(
        ["source:gazette", "source:her*", "language:de", "flagged:true", "status:pending", "domain:general"]
    ),
    st.tuples(
        st.sampled_from(["", ">", ">=", "<", "<=", "0.1.."]), st.sampled_from(["0", "0.3", "0.7", "1"])
    ).map("score:{0[0]}{0[1]}".format),
    st.tuples(
        st.sampled_from(["", ">", "<=", "1960.."]), st.sampled_from(["1969", "2024-03", "2024-03-02"])
    ).map("published:{0[0]}{0[1]}".format),
)
_QUERY = st.recursive(
    _TERM,
    lambda part: (
        part.map("NOT {}".format)
        | st.tuples(part, st.sampled_from([" ", " AND ", " OR "]), part).map(
            lambda three: f"({''.join(three)})"
        )
    ),
    max_leaves=6,
)


@pytest.fixture
def twins(one_machine, on_servers):
    for installation in (one_machine, on_servers):
        pick = Random(0)

        def text(length, pick=pick):
            return pick.choice([" ", ", ", "\n\n"]).join(pick.choices(_WORDS, k=length))

        for _ in range(60):
            add_article(
                installation,
                pick.choice(["https://gazette.example/", "https://herald.example/"]),
                title=text(2),
                body=text(6),
                authors=(text(1), text(2)),
                language=pick.choice(["en", "de", None]),
                published=pick.choice(
                    [None, "1969-12-31", "2024-03-01T23:30:00-05:00", "2024-03-01", "2024-04-01T00:00:00"]
                ),
                score=pick.choice([None, 0.0, 0.1, 0.3, 0.7, 1.0]),
            )
        work_off(installation)
    return one_machine.finder, on_servers.finder


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(_QUERY)
def test_both_indexes_give_the_same_hits(twins, text):
    def hits(finder):
        try:
            query = finder.parse(text)
        except QueryError:  # nested past the limit
            return None
        return [article.id for article in finder.every(query, Order.SCORE)], finder.overview(query).facets

    assert hits(twins[0]) == hits(twins[1])


@contextmanager
def gateway(search_server, tls=None, turn_away=lambda article_id: False, forbidden=None):
    """A proxy before the real server. It can add TLS, turn bulk items away, and refuse a forbidden text."""
    credentials = []

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            credentials.append(self.headers["Authorization"])
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            if forbidden and forbidden in body:
                return self.send_error(400)
            busy = {}
            if "_bulk" in self.path:
                lines = body.splitlines(keepends=True)
                pairs = list(zip(lines[::2], lines[1::2], strict=True))
                busy = {
                    at: True
                    for at, pair in enumerate(pairs)
                    if turn_away(int(json.loads(pair[0])["index"]["_id"]))
                }
                body = b"".join(line for at, pair in enumerate(pairs) if at not in busy for line in pair)
            upstream = http.client.HTTPConnection("127.0.0.1", search_server.port)
            upstream.request(
                self.command, self.path, body or None, {"Content-Type": self.headers["Content-Type"]}
            )
            reply = upstream.getresponse()
            answer = json.load(reply)
            upstream.close()
            for at in busy:
                answer["items"].insert(
                    at, {"index": {"status": 429, "error": {"type": "es_rejected_execution_exception"}}}
                )
            self.send_response(reply.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            return self.wfile.write(json.dumps(answer).encode())

        do_GET = do_POST = do_PUT = forward

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", credentials
        server.shutdown()


def copies(installation, count):
    original = load_article(installation, add_article(installation, body="tide"))
    return [replace(original, id=number) for number in range(1, count + 1)]


def test_a_bulk_request_is_handled_item_by_item(on_servers, search_server):
    batch = copies(on_servers, 1000)
    for number in (10, 20):
        batch[number - 1] = replace(batch[number - 1], score="not a number")
    busy = set(range(500, 600))

    def once(article_id):
        return article_id in busy and not busy.remove(article_id)

    with gateway(search_server, turn_away=once) as (address, _):
        proxied = Installation(on_servers.settings.model_copy(update={"search_url": f"http://{address}"}))
        refused = proxied.index.put(batch)
    assert (sorted(refused), busy) == ([10, 20], set())
    assert "score" in refused[10]
    assert on_servers.index.count(And()) == 998


def test_an_article_that_the_server_refuses_is_a_dead_job_with_the_reason(on_servers):
    add_article(on_servers)
    bad = add_article(on_servers, authors=({"not": "a name"},))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("newswinnow.search.documents._words", lambda article, values: {})
        work_off(on_servers)
    with on_servers.database.read() as connection:
        (dead,) = backlog.dead_jobs(connection)
    assert (dead.subject, on_servers.index.count(And())) == (bad, 1)
    assert "authors" in dead.detail


def test_an_export_passes_the_window_of_ten_thousand(on_servers):
    assert on_servers.index.put(copies(on_servers, 30_000)) == {}
    assert list(on_servers.index.every_id(And(), Order.OLDEST)) == list(range(1, 30_001))
    assert on_servers.index.count(And()) == 30_000


def test_the_document_is_the_whole_article_under_a_strict_mapping(on_servers):
    article_id = add_article(on_servers, add_source(on_servers), score=0.9, published="2024-03-01")
    work_off(on_servers)
    article = load_article(on_servers, article_id)
    server, alias = Server(on_servers.settings), on_servers.settings.search_index
    assert server.ask("GET", f"/{alias}/_doc/{article.id}")["_source"].items() >= article.to_json().items()
    assert "_source" not in server.ask("GET", f"/{alias}/_mapping")[f"{alias}-0"]["mappings"]
    with pytest.raises(Unavailable, match="strict_dynamic_mapping_exception"):
        server.ask("PUT", f"/{alias}/_doc/9", {"surprise": 1})


def test_the_servers_own_reindex_keeps_the_words(on_servers, search_server):
    add_article(on_servers, body="tide")
    work_off(on_servers)
    server, alias = Server(on_servers.settings), on_servers.settings.search_index
    with (
        search_server.alias() as other,
        Installation(on_servers.settings.model_copy(update={"search_index": other})) as copy,
    ):
        assert copy.index.count(And()) == 0
        # This is what `_reindex` does; the build under test lacks that module.
        for hit in server.ask("GET", f"/{alias}/_search")["hits"]["hits"]:
            server.ask("PUT", f"/{other}/_doc/{hit['_id']}?refresh", hit["_source"])
        assert copy.finder.count(copy.finder.parse("tide")) == 1


def test_an_index_is_made_where_the_settings_of_replicas_are_refused(on_servers, search_server):
    with gateway(search_server, forbidden=b"auto_expand_replicas") as (address, _):
        proxied = Installation(on_servers.settings.model_copy(update={"search_url": f"http://{address}"}))
        assert proxied.index.put(copies(on_servers, 2)) == {}
    assert on_servers.index.count(And()) == 2


def test_passwords_keys_and_a_private_authority(on_servers, search_server, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def count(**given):
        with Installation(on_servers.settings.model_copy(update=given)) as installation:
            return installation.index.count(And())

    with gateway(search_server, tls) as (address, credentials):
        with pytest.raises(Unavailable, match=r"certificate is not trusted \(unable to get local issuer"):
            count(search_url=f"https://user:p%40ss@{address}")
        assert count(search_url=f"https://user:p%40ss@{address}", search_ca_file=tmp_path / "ca.pem") == 0
        assert (
            count(search_url=f"https://{address}", search_api_key="a-key", search_ca_file=tmp_path / "ca.pem")
            == 0
        )
    assert set(credentials) == {"Basic dXNlcjpwQHNz", "ApiKey a-key"}
