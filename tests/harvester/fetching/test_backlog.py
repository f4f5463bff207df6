import asyncio

from harvester import Outcome
from harvester.fetching import backlog
from tests.support.sites import Site, story


def test_responses_wait_their_turn_and_every_ending_frees_its_place(make_harvester, site, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_UNPARSED", 1)
    monkeypatch.setattr(backlog, "_LEASE_SECONDS", 3600)
    in_memory, most = set(), []

    class Watcher:
        async def process_response(self, request, response):
            if "spider_callback" in request.meta:
                in_memory.add(request)
                await asyncio.sleep(0.01)
                most.append(len(in_memory))
                in_memory.remove(request)
            return response

    harvester = make_harvester(downloader_middlewares=(Watcher,))
    large = site.add("/large", story(1).html(f"<!--{'x' * 300_000}-->"))
    with Site() as second, Site() as third:
        urls = {
            second.redirect("/moved", large): Outcome.ARTICLE,
            second.add("/on", f'<meta http-equiv="refresh" content="0; url={large}">'): Outcome.ARTICLE,
            third.add("/garbled", b"no gzip", headers={"Content-Encoding": "gzip"}): Outcome.SERVER_ERROR,
            third.url("/missing"): Outcome.NOT_FOUND,
            site.add("/film", b"film", content_type="video/mp4"): Outcome.NOT_HTML,
        }
        asked = {url: harvester.submit_fetch(url) for url in urls}
        assert {url: page.result().outcome for url, page in asked.items()} == urls
    assert set(most) == {1}
