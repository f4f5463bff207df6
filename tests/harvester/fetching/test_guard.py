from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester import Outcome, Source
from harvester.fetching.guard import is_allowed
from tests.support.sites import story

FIRST_ONLY = (ip_network("127.0.0.1"),)
NOT_GLOBAL = [
    *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
    *("192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/4", "240.0.0.0/4"),
    *("::/96", "::ffff:0:0/96", "64:ff9b::/96", "2001::/32", "2001:db8::/32", "2002::/16"),
    *("fc00::/7", "fe80::/10", "fec0::/10", "ff00::/8"),
]


@given(st.tuples(*(st.ip_addresses(network=network) for network in NOT_GLOBAL)))
def test_no_address_outside_the_global_ones_is_allowed(addresses):
    assert not [address for address in addresses if is_allowed(str(address))]


@pytest.mark.parametrize("address", ["93.184.216.34", "100.128.0.1", "2a00:1::1"])
def test_global_addresses_are_allowed(address):
    assert is_allowed(address)


@pytest.mark.parametrize("text", ["2130706433", "0x7f.1", "example.com", ""])
def test_what_is_no_plain_address_is_refused(text):
    assert not is_allowed(text)


def test_the_operator_can_allow_a_network():
    office = [ip_network("10.1.0.0/16")]
    assert is_allowed("10.1.2.3", office)
    assert not any(is_allowed(address, office) for address in ("10.2.0.1", "::ffff:10.1.2.3"))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_by_default_in_any_spelling(make_harvester, site, host):
    problem = make_harvester(allow_networks=()).discover(Source(f"http://{host}:{site.port}/")).problem
    assert problem.outcome is Outcome.REFUSED_ADDRESS
    assert problem.option == "allow_networks"
    assert not site.visits


def test_a_name_is_reached_at_the_address_that_is_allowed(make_harvester, site):
    site.add("/story", story(1).html())
    assert make_harvester(allow_networks=FIRST_ONLY).fetch(f"http://localhost:{site.port}/story").article


@pytest.mark.parametrize("redirecting", ["/story", "/robots.txt"])
def test_a_redirect_is_checked(make_harvester, site, other_site, redirecting):
    site.redirect(redirecting, other_site.url("/inside"))
    fetched = make_harvester(allow_networks=FIRST_ONLY).fetch(site.url("/story"))
    assert fetched.problem.outcome is Outcome.REFUSED_ADDRESS
    assert not other_site.visits


def test_feeds_and_sitemaps_are_checked(make_harvester, site, other_site):
    site.front_page(feed=other_site.feed([]))
    site.robots(f"Sitemap: {other_site.sitemap([])}\nSitemap: /index.xml")
    site.sitemap([other_site.url("/child.xml")], "/index.xml", index=True)
    found = make_harvester(allow_networks=FIRST_ONLY).discover(Source(site.url()))
    assert found.problem.outcome is Outcome.REFUSED_ADDRESS
    assert not other_site.visits


def test_proxy_variables_are_no_way_round(make_harvester, site, other_site, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, site.origin)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    fetched = make_harvester(allow_networks=FIRST_ONLY).fetch(other_site.url("/story"))
    assert fetched.problem.outcome is Outcome.REFUSED_ADDRESS
    assert not site.visits and not other_site.visits


def test_only_http_and_https_are_fetched(harvester, site, tmp_path):
    local = tmp_path / "story.html"
    local.write_text(story(1).html())
    for url in (local.as_uri(), "data:text/html,hello", site.redirect("/story", local.as_uri())):
        assert harvester.fetch(url).problem.outcome is Outcome.REFUSED_ADDRESS
