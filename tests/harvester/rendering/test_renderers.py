import json
import os
import shutil
import socket
import sys
from ipaddress import ip_network

import pytest

from harvester import Harvester, HarvesterError, Options, Outcome, Render, Source
from tests.support.outside import missing
from tests.support.sites import page, story

STORY = story(1)
STORY.title = "Café by the bridge reopens"
MARKUP = f"<article><h1>{STORY.title}</h1>{''.join(f'<p>{text}</p>' for text in STORY.paragraphs)}</article>"
# Splash's WebKit has neither fetch nor arrow functions.
APP = """
var request = new XMLHttpRequest();
request.onload = function () { document.querySelector("main").innerHTML = JSON.parse(request.responseText); };
request.open("GET", "/api/story");
request.send();
"""


def rendering(renderer, **options):
    if renderer == "chromium" and not shutil.which("chromium"):
        missing("Chromium is not installed.")
    if renderer == "splash" and "TEST_SPLASH_URL" not in os.environ:
        missing("TEST_SPLASH_URL is not set: see tests/services/splash.sh.")
    allowed = (ip_network("127.0.0.1"),)
    splash_url = os.environ.get("TEST_SPLASH_URL")
    return Harvester(
        Options(0, allowed, request_timeout=40, renderer=renderer, splash_url=splash_url, **options)
    )


@pytest.fixture(scope="module")
def chromium():
    with rendering("chromium") as harvester:
        yield harvester


@pytest.fixture(scope="module")
def splash():
    with rendering("splash") as harvester:
        yield harvester


@pytest.fixture(params=["chromium", "splash"])
def browser(request):
    return request.getfixturevalue(request.param)


def scripted(site, path="/story", markup=MARKUP, script="", **reply):
    site.add("/app.js", APP, content_type="text/javascript")
    site.redirect("/api/story", site.add("/api/moved", json.dumps(markup), content_type="application/json"))
    return site.add(
        path, page(STORY.title, f'<script src="/app.js"></script><script>{script}</script>'), **reply
    )


def test_a_page_built_by_scripts_is_rendered_when_the_plain_one_has_no_article(browser, site):
    url = scripted(site)
    article = browser.fetch(url).article
    assert (article.url, article.title, article.body) == (url, STORY.title, STORY.body)
    assert site.hits("/story") == 1
    assert all(visit.headers["User-Agent"].startswith("newswinnow/") for visit in site.visits)


def test_a_page_that_comes_with_only_its_standfirst_is_rendered(chromium, site):
    scripted(site)
    shell = f'<h1>{STORY.title}</h1><p>{STORY.paragraphs[0][:200]}</p><script src="/app.js"></script>'
    assert chromium.fetch(site.add("/shell", page(STORY.title, shell))).article.body == STORY.body


def test_the_source_decides(browser, site):
    assert browser.fetch(scripted(site), Source(site.url(), render=Render.NEVER)).article is None
    url = site.add("/plain", story(2).html().replace("</body>", '<script src="/app.js"></script></body>'))
    assert browser.fetch(url).article.body == story(2).body
    assert site.hits("/app.js") == 0
    assert browser.fetch(url, Source(site.url(), render=Render.ALWAYS)).article.body == STORY.body


def test_the_origins_status_and_rules_count(browser, site):
    source = Source(site.url(), render=Render.ALWAYS)
    site.robots("User-agent: *\nDisallow: /private")
    assert browser.fetch(scripted(site, "/gone", status=404), source).problem.outcome is Outcome.NOT_FOUND
    assert browser.fetch(scripted(site, "/private"), source).problem.outcome is Outcome.ROBOTS
    assert site.hits("/private") == site.hits("/app.js") == 0


def test_a_script_cannot_lead_the_browser_elsewhere(browser, site):
    url = scripted(site, script='setTimeout(function () { location = "/elsewhere"; }, 0)')
    site.add("/elsewhere", story(2).html())
    assert browser.fetch(url).article.body == STORY.body
    assert site.hits("/elsewhere") == 0


def test_a_front_page_built_by_scripts_gives_its_links(browser, site):
    url = scripted(site, "/", f'<a href="{STORY.path}">{STORY.title}</a>')
    assert [link.url for link in browser.discover(Source(url)).links] == [site.url(STORY.path)]


def test_chromiums_own_requests_pass_the_guard(chromium, site):
    with socket.create_server(("127.0.0.2", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        inside = f"127.0.0.2:{tcp.getsockname()[1]}"
        site.redirect("/bounce", f"http://{inside}/")
        script = f"""
            fetch("http://{inside}/"); fetch("/bounce"); new Image().src = "http://{inside}/";
            new WebSocket("ws://{inside}/"); navigator.sendBeacon("http://{inside}/"); open("http://{inside}/");
            new Worker(URL.createObjectURL(new Blob(['new WebSocket("ws://{inside}/")'])));
            const servers = ["stun:{inside}", "turn:{inside}?transport=tcp"];
            const iceServers = [{{urls: servers, username: "a", credential: "b"}}];
            const peer = new RTCPeerConnection({{iceServers}});
            peer.createDataChannel("a"); peer.setLocalDescription();
            document.write('<iframe src="http://{inside}/"></iframe><link rel=preconnect href="//{inside}">');
            fetch("/all-tried");
        """
        assert chromium.fetch(scripted(site, script=script)).article
        assert site.hits("/bounce") == site.hits("/all-tried") == 1
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_a_script_that_never_ends_is_a_timeout_and_harms_no_other_page(chromium, site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(chromium._engine.crawler.spider.renderer, "_timeout", 1.5)
        assert chromium.fetch(scripted(site, script="while (true);")).problem.outcome is Outcome.TIMEOUT
    assert chromium.fetch(scripted(site)).article


def test_scripts_that_hang_are_given_up_and_the_page_is_read_as_it_stands(chromium, site, monkeypatch):
    monkeypatch.setattr("harvester.rendering.chromium._REQUEST_SECONDS", 1)
    monkeypatch.setattr("harvester.rendering.chromium._SETTLE_SECONDS", 1)
    site.add("/ad.js", delay=600)
    ads = "".join(f'<script async src="/ad.js?{number}"></script>' for number in range(60))
    url = site.add("/story", page(STORY.title, MARKUP + ads))
    assert chromium.fetch(url, Source(site.url(), render=Render.ALWAYS)).article.body == STORY.body
    assert len(site.visits) < 30


def test_a_chromium_that_cannot_start_is_down(site):
    with rendering("chromium", chromium_path="false") as harvester:
        problem = harvester.fetch(scripted(site)).problem
    assert (problem.outcome, problem.transient) == (Outcome.RENDERER_DOWN, True)


def test_a_splash_that_does_not_answer_is_down(make_harvester, site):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        harvester = make_harvester(renderer="splash", splash_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        url = scripted(site, "/")
        for problem in (harvester.fetch(url).problem, harvester.discover(Source(url)).problem):
            assert (problem.outcome, problem.transient) == (Outcome.RENDERER_DOWN, True)


def test_always_without_a_renderer_is_reported(harvester, site):
    problem = harvester.fetch(scripted(site), Source(site.url(), render=Render.ALWAYS)).problem
    assert problem.outcome is Outcome.RENDERER_DOWN


def test_a_missing_extra_says_how_to_install_it(make_harvester, monkeypatch):
    monkeypatch.delitem(sys.modules, "harvester.rendering.splash", raising=False)
    monkeypatch.setitem(sys.modules, "scrapy_splash", None)
    with pytest.raises(HarvesterError, match=r"pip install .\.\[splash\]"):
        make_harvester(renderer="splash")


@pytest.mark.parametrize(
    ("user", "asked", "kept"), [(1000, True, True), (1000, False, False), (0, True, False)]
)
def test_only_root_or_the_option_drops_the_sandbox(site, tmp_path, monkeypatch, user, asked, kept):
    program = tmp_path / "chromium"
    program.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/launches\nexit 1')
    program.chmod(0o755)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    with rendering("chromium", chromium_path=str(program), chromium_sandbox=asked) as harvester:
        assert harvester.fetch(scripted(site)).problem.outcome is Outcome.RENDERER_DOWN
    launches = (tmp_path / "launches").read_text().splitlines()
    assert {"--no-sandbox" not in launch for launch in launches} == {kept}
