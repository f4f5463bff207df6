import gzip
import selectors
import socket
import ssl
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest
import trustme

from harvester import Outcome, Source
from tests.support.sites import Reply, Site, story

FETCH_ALL = """
import resource, sys
from harvester import Harvester, Options
resource.setrlimit(resource.RLIMIT_NOFILE, (256, int(sys.argv[1])))
with Harvester(Options(0, ("127.0.0.0/8",))) as harvester:
    print({call.result().outcome.value for call in list(map(harvester.submit_fetch, sys.argv[2:]))})
"""


def test_the_user_agent_is_honest(make_harvester, site):
    make_harvester(contact="desk@example.org").fetch(site.url("/story"))
    (agent,) = {visit.headers["User-Agent"] for visit in site.visits}
    assert agent.startswith("newswinnow/") and "desk@example.org" in agent


def test_a_cookie_for_a_domain_makes_no_request_for_the_public_suffix_list(harvester):
    from scrapy.downloadermiddlewares import cookies

    assert not cookies._split_domain.suffix_list_urls


def test_certificates_are_checked(make_harvester, monkeypatch, tmp_path):
    authority = trustme.CA()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with Site(tls=tls) as site:
        url = site.add("/story", story(1).html())
        assert make_harvester().fetch(url).problem.outcome is Outcome.BAD_CERTIFICATE
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        trusting = make_harvester()
        assert trusting.fetch(url).article
        assert (
            trusting.fetch(url.replace("127.0.0.1", "localhost")).problem.outcome is Outcome.BAD_CERTIFICATE
        )


def test_a_host_that_is_down_is_unreachable_and_not_a_robots_refusal(harvester):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        problem = harvester.discover(Source(f"http://127.0.0.1:{deaf.getsockname()[1]}/")).problem
    assert (problem.outcome, problem.transient) == (Outcome.UNREACHABLE, True)
    assert "robots" not in problem.message


def test_an_unknown_domain_is_also_tried_with_www(name_server, make_harvester):
    questions = b""
    with ThreadPoolExecutor() as pool:
        call = pool.submit(make_harvester().discover, Source("gazette.test"))
        name_server.settimeout(0.05)
        while not call.done():
            try:
                question, asker = name_server.recvfrom(512)
            except TimeoutError:
                continue
            questions += question
            name_server.sendto(question[:2] + b"\x81\x83" + question[4:], asker)  # no such name
    assert call.result().problem.message == "gazette.test could not be reached: its name was not found."
    assert b"\x03www\x07gazette\x04test" in questions.lower()


def test_slow_names_and_hanging_hosts_hold_up_no_other(name_server, make_harvester, site, other_site):
    harvester = make_harvester(request_timeout=600)
    arrived = threading.Event()
    hanging = other_site.add("/hang", lambda _: arrived.set() or Reply(delay=600))
    site.add("/story", story(1).html())
    with ThreadPoolExecutor(41) as pool:
        stuck = [
            pool.submit(harvester.fetch, url) for url in [hanging, *(f"http://{n}x.test/" for n in range(40))]
        ]
        arrived.wait()
        fetched = harvester.fetch(f"http://localhost:{site.port}/story")
        still_hanging = not stuck[0].done()
        harvester.close()
    assert fetched.article and still_hanging


def test_a_hanging_host_costs_a_discovery_one_timeout(make_harvester, site):
    for path in ("/robots.txt", "/"):
        site.add(path, delay=600)
    problem = make_harvester(request_timeout=0.3).discover(Source(site.url())).problem
    assert (problem.outcome, problem.transient) == (Outcome.TIMEOUT, True)
    assert len(site.visits) <= 1


@pytest.mark.parametrize(
    "headers", [{"Content-Length": 99_999, "Connection": "close"}, {"Content-Encoding": "gzip"}]
)
def test_a_damaged_answer_is_never_taken_for_the_page(harvester, site, headers):
    problem = harvester.fetch(site.add("/story", story(1).html(), headers=headers)).problem
    assert (problem.outcome, problem.transient) == (Outcome.SERVER_ERROR, True)


def test_a_page_is_limited_to_10_mb_after_decompression(harvester, site):
    body = b"<html>" + b" " * (10 << 20)
    plain = site.add("/plain", body)
    packed = site.add("/packed", gzip.compress(body, 1), headers={"Content-Encoding": "gzip"})
    assert [harvester.fetch(url).problem.outcome for url in (plain, packed)] == [Outcome.TOO_LARGE] * 2
    assert harvester.discover(Source(plain)).problem.outcome is Outcome.TOO_LARGE


def test_nesting_is_limited(harvester, site):
    url = site.add("/", "<html><body>" + "<div>" * 100_000)
    assert harvester.fetch(url).problem.outcome is Outcome.TOO_DEEP
    assert harvester.discover(Source(url)).problem.outcome is Outcome.TOO_DEEP


def test_redirects_are_limited(harvester, site):
    assert harvester.fetch(site.redirect("/loop", "/loop")).problem.outcome is Outcome.TOO_MANY_REDIRECTS
    assert site.hits("/loop") == 11


def test_a_chain_of_redirects_has_a_deadline(harvester, site, monkeypatch):
    monkeypatch.setattr("harvester.fetching.middlewares.redirects.REDIRECT_SECONDS", -1)
    assert harvester.fetch(site.redirect("/loop", "/loop")).problem.outcome is Outcome.TIMEOUT
    assert site.hits("/loop") == 1


HTML = story(1).html().encode()
LENGTH = b"Content-Length: %d\r\n" % len(HTML)
CHUNKED = b"%x\r\n%s\r\n0\r\n\r\n" % (len(HTML), HTML)
SLOPPY = {
    "a repeated length": (LENGTH * 2, HTML),
    "a listed length": (b"Content-Length: %d, %d\r\n" % (len(HTML), len(HTML)), HTML),
    "a length and chunks": (b"Content-Length: 9\r\nTransfer-Encoding: chunked\r\n", CHUNKED),
    "bytes after the body": (LENGTH, HTML + b"<!-- cached -->"),
    "bytes after the chunks": (b"Transfer-Encoding: chunked\r\n", CHUNKED + b"<!-- cached -->"),
    "bytes after the gzip stream": (b"Content-Encoding: gzip\r\n", gzip.compress(HTML) + b"<!-- cached -->"),
    "a space in a name": (b"X Powered By: a\r\nServer : b\r\n" + LENGTH, HTML),
    "130 headers": (b"".join(b"X-%d: a\r\n" % number for number in range(130)), HTML),
    "a long header": (b"Content-Security-Policy: " + b"a" * 60_000 + b"\r\n", HTML),
    "a folded header": (b"X-Note: a\r\n b\r\n", HTML),
    "bare line feeds": (b"X-Note: caf\xe9\nX-Other: \x01\n", HTML),
    "x-gzip": (b"Content-Encoding: x-gzip\r\n", gzip.compress(HTML)),
    "raw deflate": (b"Content-Encoding: deflate\r\n", zlib.compress(HTML)[2:-4]),
    "junk as the encoding": (b"Content-Encoding: \xbc\r\n", HTML),
    "a charset as the encoding": (b"Content-Encoding: utf-8\r\n", HTML),
}


@pytest.mark.parametrize(("headers", "body"), SLOPPY.values(), ids=SLOPPY)
def test_a_sloppy_response_that_a_browser_reads_is_read(harvester, site, headers, body):
    response = b"HTTP/1.1 200\r\nContent-Type: text/html\r\n" + headers + b"\r\n" + body
    fetched = harvester.fetch(site.add("/story", response, raw=True))
    assert (fetched.problem, fetched.responses[0].body) == (None, HTML)


@pytest.mark.parametrize(
    ("flaw", "reason"), [("chain", "intermediate"), ("date", "expired"), ("name", "match")]
)
def test_a_bad_certificate_gives_its_reason_and_may_pass(make_harvester, monkeypatch, tmp_path, flaw, reason):
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "root.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    long_ago = {"not_after": datetime(2001, 1, 1, tzinfo=UTC)} if flaw == "date" else {}
    leaf = root.create_child_ca().issue_cert("other.test" if flaw == "name" else "127.0.0.1", **long_ago)
    if flaw == "chain":
        del leaf.cert_chain_pems[1:]
    (tmp_path / "leaf.pem").write_bytes(
        b"".join(pem.bytes() for pem in (leaf.private_key_pem, *leaf.cert_chain_pems))
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "leaf.pem")
    with Site(tls=tls) as site:
        problem = make_harvester().fetch(site.url("/story")).problem
    assert (problem.outcome, problem.transient) == (Outcome.BAD_CERTIFICATE, True)
    assert reason in problem.message


def test_without_system_roots_the_bundled_ones_serve(make_harvester, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "bundle.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    monkeypatch.setattr("certifi.where", lambda: str(tmp_path / "bundle.pem"))
    with Site(tls=tls) as site:
        assert make_harvester().fetch(site.add("/story", HTML)).article


@pytest.mark.parametrize("hard_limit", [256, 4096])
def test_300_hosts_are_read_at_once_under_a_low_limit_on_open_files(hard_limit):
    with ExitStack() as stack:
        # Each keeps its connection open. One thread answers for them all.
        listeners = [
            stack.enter_context(socket.create_server((f"127.0.{9 + n // 200}.{1 + n % 200}", 0)))
            for n in range(300)
        ]
        urls = ["http://{}:{}/".format(*listener.getsockname()) for listener in listeners]
        child = subprocess.Popen(
            [sys.executable, "-c", FETCH_ALL, str(hard_limit), *urls], stdout=subprocess.PIPE
        )
        selector = stack.enter_context(selectors.DefaultSelector())
        for listener in listeners:
            selector.register(listener, selectors.EVENT_READ, "listener")
        while child.poll() is None:
            for key, _ in selector.select(0.1):
                if key.data:
                    selector.register(stack.enter_context(key.fileobj.accept()[0]), selectors.EVENT_READ)
                elif key.fileobj.recv(4096):
                    key.fileobj.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
                else:
                    selector.unregister(key.fileobj)
    assert child.communicate()[0] == b"{'not_found'}\n"
