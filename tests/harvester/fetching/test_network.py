import gzip
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import aiohttp
import pytest
import trustme

from harvester import Outcome, Source
from tests.support.sites import Reply, Site, story


@pytest.fixture
def name_server(monkeypatch):
    """The harvester's only DNS server. It says nothing unless the test answers."""
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setattr(aiohttp, "AsyncResolver", partial(aiohttp.AsyncResolver, nameservers=[address]))
        yield server


def test_the_user_agent_is_honest(make_harvester, site):
    make_harvester(contact="desk@example.org").fetch(site.url("/story"))
    (agent,) = {visit.headers["User-Agent"] for visit in site.visits}
    assert agent.startswith("newswinnow/") and "desk@example.org" in agent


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
    monkeypatch.setattr("harvester.fetching.client.REDIRECT_SECONDS", -1)
    assert harvester.fetch(site.redirect("/loop", "/loop")).problem.outcome is Outcome.TIMEOUT
    assert site.hits("/loop") == 1
