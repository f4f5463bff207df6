"""Fetch an address as a polite client does.

Turns are kept in a database, and asking it blocks. So robots.txt and redirects, which each take a turn, are
followed here in the caller's thread and not in middlewares on the reactor.
"""

import re
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import urlsplit

from scrapy import Request

from harvester.extraction import MAX_PAGE_BYTES
from harvester.fetching.engine import Engine
from harvester.fetching.failure import Failure
from harvester.fetching.ledger import HostLedger
from harvester.fetching.reply import Reply
from harvester.fetching.robots import Rules, RulesCache
from harvester.fetching.turns import Turns
from harvester.limits import MAX_REDIRECTS, MAX_RENDERS, REDIRECT_SECONDS
from harvester.options import Options
from harvester.rendering import load_renderer
from harvester.results import Outcome
from harvester.urls import host_of, site_of

_CONSENT_HOST = re.compile(r"(?:consent|cookiewall|cookies?|guce|myprivacy)\.(?:[^.]+\.|localhost)")


class Client:
    def __init__(self, options: Options, ledger: HostLedger) -> None:
        self._delay = options.crawl_delay
        self._renderer = load_renderer(options)
        self._engine = Engine(options, self._renderer.settings if self._renderer else {})
        self._turns = Turns(ledger, self._engine.closed)
        self._rules = RulesCache(self._load_rules)
        self._renders = threading.Semaphore(MAX_RENDERS)

    def close(self) -> None:
        self._engine.close()

    def get(self, url: str, limit: int = MAX_PAGE_BYTES, headers: Mapping[str, str] | None = None) -> Reply:
        """The successful reply at the end of the redirects, or a `Failure`."""
        reply = self.follow(url, limit, headers)
        reply.check()
        return reply

    def follow(
        self, url: str, limit: int = MAX_PAGE_BYTES, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """Return the reply at the end of the redirects, whatever its status."""
        return self._follow(url, limit, headers or {}, obey_robots=True)

    def rules(self, url: str) -> Rules:
        parts = urlsplit(url)
        return self._rules.get(f"{parts.scheme}://{parts.netloc.lower()}")

    @property
    def can_render(self) -> bool:
        return self._renderer is not None

    def render(self, page: Reply) -> Reply:
        """A fetched page after its scripts have run. What they load counts as one turn at the host."""
        if self._renderer is None:
            raise Failure(Outcome.RENDERER_DOWN, "The source asks for rendering, but no renderer is set.")
        # The turn comes first, or pages that wait for a slow host would take up every renderer.
        with self._turns.take(host_of(page.url), self._allowed_delay(page.url)), self._renders:
            return self._renderer.render(page, self._engine.download)

    def _follow(self, url: str, limit: int, headers: Mapping[str, str], *, obey_robots: bool) -> Reply:
        first, deadline = url, time.monotonic() + REDIRECT_SECONDS
        # Some sites redirect until a cookie comes back. None is kept once the page has come.
        cookies: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for _ in range(MAX_REDIRECTS + 1):
            jar = cookies[site_of(url)]
            sent = {**headers, "Cookie": "; ".join(jar.values())} if jar else headers
            reply = self._ask(url, limit, sent, self._allowed_delay(url) if obey_robots else self._delay)
            if not (target := reply.redirect()):
                return reply
            if _CONSENT_HOST.match(host_of(target)) and host_of(target) != host_of(first):
                raise Failure(Outcome.BLOCKED, f"{first} leads to a consent page at {host_of(target)}.")
            if time.monotonic() > deadline:
                raise Failure(Outcome.TIMEOUT, f"{first} still redirects after {REDIRECT_SECONDS:g} seconds.")
            for cookie in reply.headers.getlist("Set-Cookie"):
                pair = cookie.decode(errors="replace").partition(";")[0]
                jar[pair.partition("=")[0]] = pair
            url = target
        raise Failure(Outcome.TOO_MANY_REDIRECTS, f"{first} redirects more than {MAX_REDIRECTS} times.")

    def _ask(self, url: str, limit: int, headers: Mapping[str, str], delay: float) -> Reply:
        try:
            request = Request(url, headers=headers, meta={"download_maxsize": limit, "dont_redirect": True})
        except ValueError:  # Scrapy reads an address as a browser does, and so refuses a host such as "a.1"
            raise Failure(Outcome.REFUSED_ADDRESS, f"{url} is not a web address.") from None
        with self._turns.take(host_of(url), delay) as turn:
            response = self._engine.download(request)
            reply = Reply(url, response.status, response.headers, response.body, request.meta["served"])
            turn.pause = max(delay, reply.pause() or 0)
        return reply

    def _allowed_delay(self, url: str) -> float:
        """The pause to keep after asking for `url`, if robots.txt lets us ask at all."""
        rules = self.rules(url)
        if not rules.allows(url):
            raise Failure(Outcome.ROBOTS, f"The site's robots.txt forbids fetching {url}.")
        return max(self._delay, rules.delay)

    def _load_rules(self, origin: str) -> Rules:
        try:
            reply = self._follow(f"{origin}/robots.txt", MAX_PAGE_BYTES, {}, obey_robots=False)
            reply.check()
        except Failure as failure:
            if failure.problem.outcome in (Outcome.NOT_FOUND, Outcome.BLOCKED, Outcome.TOO_MANY_REDIRECTS):
                return Rules()  # "unavailable" allows everything; after a server error, nothing is allowed
            failure.host = host_of(origin)
            raise
        rules = Rules.read(reply.body)
        if rules.delay > self._delay:
            with self._turns.take(host_of(origin), self._delay) as turn:
                turn.pause = rules.delay  # it also holds after the request that told us of it
        return rules
