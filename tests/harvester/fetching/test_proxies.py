"""The proxy is a site that answers for whole addresses, and asks nobody."""

import socket
import ssl
import threading
from base64 import b64encode
from ipaddress import ip_network

import pytest
import trustme

from harvester import Outcome, Source
from tests.support.sites import story

STORY = story(1)


@pytest.fixture(autouse=True)
def no_name_server(name_server, monkeypatch):
    monkeypatch.setattr("harvester.fetching.middlewares.guard._SECONDS_BEHIND_PROXY", 0.05)


def test_a_name_that_only_the_proxy_knows_is_reached_through_it(make_harvester, site):
    site.add("http://gazette.test/story", STORY.html())
    harvester = make_harvester(allow_networks=(), proxy=f"http://ann:p%40ss@127.0.0.1:{site.port}")
    assert harvester.fetch("http://gazette.test/story").article.body == STORY.body
    assert {visit.headers["Proxy-Authorization"] for visit in site.visits} == {
        f"Basic {b64encode(b'ann:p@ss').decode()}"
    }


@pytest.mark.parametrize("host", ["127.0.0.2", "2130706434", "localhost", "[::1]", "wiki", "wiki.internal"])
def test_the_guard_holds_behind_a_proxy(make_harvester, site, host):
    site.redirect("http://gazette.test/story", f"http://{host}/")
    harvester = make_harvester(allow_networks=(), proxy=site.origin)
    for url in (f"http://{host}/", "http://gazette.test/story"):
        assert harvester.fetch(url).outcome is Outcome.REFUSED_ADDRESS
    assert {visit.headers["Host"] for visit in site.visits} == {"gazette.test"}


def test_one_source_may_have_a_proxy_of_its_own(make_harvester, site, other_site, third_site):
    harvester = make_harvester(source_proxies={other_site.origin: site.origin})
    for each in (other_site, third_site):
        harvester.discover(Source(each.feed([])))
    assert [visit.path for visit in site.visits] == [
        other_site.url("/robots.txt"),
        other_site.url("/feed.xml"),
    ]
    assert not other_site.visits and third_site.hits("/feed.xml") == 1


def test_https_goes_through_a_tunnel(make_harvester, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("gazette.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    html = STORY.html().encode()

    def tunnel():
        connection = listener.accept()[0]
        connection.recv(4096)
        connection.sendall(b"HTTP/1.1 200 Connection established\r\nVia: proxy\r\n\r\n")
        with tls.wrap_socket(connection, server_side=True) as inside:
            while inside.recv(4096):
                inside.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(html), html))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=tunnel, daemon=True).start()
        harvester = make_harvester(proxy=f"http://127.0.0.1:{listener.getsockname()[1]}")
        (served,) = harvester.fetch("https://gazette.test/story").responses
    assert (served.body, served.headers) == (html, (("Content-Length", str(len(html))),))


def test_a_failed_connection_points_to_the_option(make_harvester, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("https_proxy", f"http://{address}")
        for options in ({}, {"proxy": f"http://ann:secret@{address}"}):
            harvester = make_harvester(allow_networks=(ip_network("127.0.0.1"),), **options)
            problem = harvester.fetch(f"http://{address}/").problem
            assert (problem.outcome, problem.option) == (Outcome.UNREACHABLE, "proxy")
            assert "secret" not in problem.message
