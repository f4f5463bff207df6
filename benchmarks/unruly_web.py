"""Outlets that publish on a timetable. A few are slow, broken, dead or hostile."""

import asyncio
import gzip
import random
import time
from collections import defaultdict
from collections.abc import Sequence

from aiohttp import web

from benchmarks.newsfeed import as_story
from benchmarks.outlets import feed, html
from tests.support.sites import page

# By the last two digits of an outlet's number.
SLOW, BROKEN, DEAD, HOSTILE = (1, 2, 3), (4, 5), (6,), (7,)
TRAPS = ("/trap/bomb", "/trap/endless", "/trap/loop", "/trap/deep", "/trap/noise", "/trap/cut")
_FRONT_PAGE = page("Outlet", "", '<link rel="alternate" type="application/rss+xml" href="/feed.xml">')
_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
_LAUGHS = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{_ENTITIES}]><rss><channel><title>&e10;</title></channel></rss>'


class UnrulyWeb:
    """Outlets differ in size: the largest publishes some fifty times as much as the median one."""

    def __init__(self, texts: Sequence[str], outlets: int, a_day: int, seconds: float) -> None:
        pick = random.Random(0)
        living = [outlet for outlet in range(outlets) if outlet % 100 not in DEAD]
        sizes = [1 / (rank + 20) for rank in range(len(living))]
        self.started = time.time()
        self.ends = self.started + seconds
        self.publishers = pick.choices(living, sizes, k=round(a_day * seconds / 86_400))  # of each article
        self._timetable = defaultdict(list)
        for number, outlet in enumerate(self.publishers):
            self._timetable[outlet].append((pick.uniform(self.started, self.ends), number))
        self._texts = texts
        self._bomb = gzip.compress(b" " * 200_000_000)

    async def answer(self, outlet: int, request: web.BaseRequest) -> web.StreamResponse:
        habit = outlet % 100
        await asyncio.sleep(3600 if habit in DEAD else random.uniform(5, 20) if habit in SLOW else 0.2)
        # Five minutes in fifteen, and not after the end, so that what it published can be had.
        out_of_order = (time.time() + outlet) % 900 < 300 and time.time() < self.ends
        if habit in BROKEN and out_of_order:
            return web.Response(status=random.choice((500, 502, 503)))
        if request.path == "/":
            return html(_FRONT_PAGE.encode())
        if request.path == "/feed.xml":
            if habit in HOSTILE and out_of_order:
                return web.Response(text=_LAUGHS, content_type="application/rss+xml")
            due = [f"/news/{number}" for moment, number in self._timetable[outlet] if moment <= time.time()]
            traps = [f"{trap}/{len(due)}" for trap in TRAPS] if habit in HOSTILE else []
            return feed(request, traps + due)
        if request.path.startswith("/news/"):
            number = int(request.path.removeprefix("/news/"))
            title = "<script>alert(1)</script> =1+1" if habit in HOSTILE else ""
            return html(as_story(number, self._texts[number % len(self._texts)], title).html().encode())
        return await self._trap(request)

    async def _trap(self, request: web.BaseRequest) -> web.StreamResponse:
        match request.path.rpartition("/")[0]:
            case "/trap/bomb":
                return web.Response(
                    body=self._bomb, content_type="text/html", headers={"Content-Encoding": "gzip"}
                )
            case "/trap/loop":
                raise web.HTTPFound(f"{request.path}0")
            case "/trap/deep":
                return html(b"<div>" * 1_000_000)
            case "/trap/noise":
                return html(random.randbytes(2_000_000))
            case "/trap/endless" | "/trap/cut" as trap:
                response = web.StreamResponse(headers={"Content-Type": "text/html"})
                await response.prepare(request)
                await response.write(b"<p>More to come")
                while trap == "/trap/endless":
                    await asyncio.sleep(1)
                    await response.write(b".")
                request.transport.abort()
                return response
        return web.Response(status=404)
