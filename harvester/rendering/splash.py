"""Rendering by a Splash server, through scrapy-splash."""

from typing import Any

import scrapy.utils.url
from scrapy import Request
from scrapy.http import Response
from w3lib.url import canonicalize_url

from harvester.errors import HarvesterError
from harvester.fetching.errors import FetchError, too_large
from harvester.fetching.handler import CurlHandler
from harvester.fetching.responses import UTF8_HTML
from harvester.fetching.settings import user_agent
from harvester.limits import MAX_HOLD, MAX_PAGE_BYTES, MAX_RENDER_REQUESTS
from harvester.options import Options
from harvester.rendering import Download
from harvester.results import Outcome

# scrapy-splash imports this name from where Scrapy had it until 2.16.
vars(scrapy.utils.url).setdefault("canonicalize_url", canonicalize_url)

from scrapy_splash import SlotPolicy, SplashMiddleware, SplashRequest  # noqa: E402

# Runs the page until it has loaded nothing for half a second, or for ten seconds at the most.
_SCRIPT = """
function main(splash, args)
  local asked, answered = 0, 0
  splash.images_enabled = false
  splash.resource_timeout = 10
  splash:set_user_agent(args.agent)
  splash:on_request(function(request)
    asked = asked + 1
    if asked > args.max_requests then request:abort() end
  end)
  splash:on_response(function() answered = answered + 1 end)
  splash:set_content{data=args.page, mime_type=args.page_type, baseurl=args.url}
  splash:lock_navigation()
  for _ = 1, 20 do
    local before = answered
    splash:wait(0.5)
    if asked <= before then break end
  end
  return splash:html()
end
"""


class Splash:
    def __init__(self, options: Options) -> None:
        if not options.splash_url:
            raise HarvesterError("Rendering with Splash needs its address in splash_url.")
        self._options = options
        self.settings: dict[str, Any] = {
            "SPLASH_URL": options.splash_url.rstrip("/") + "/",
            "DOWNLOADER_MIDDLEWARES": {_SplashMiddleware: 725},
            # The operator named this server, which usually has a private address.
            "DOWNLOAD_HANDLERS_BY_NAME": {"splash": CurlHandler},
        }

    async def render(self, url: str, html: str, download: Download) -> str:
        arguments = {
            "lua_source": _SCRIPT,
            "page": html,
            "page_type": UTF8_HTML,
            "agent": user_agent(self._options),
            "max_requests": MAX_RENDER_REQUESTS,
            "timeout": min(self._options.request_timeout, MAX_HOLD),
        }
        request = SplashRequest(
            url,
            endpoint="execute",
            args=arguments,
            slot_policy=SlotPolicy.SCRAPY_DEFAULT,
            dont_process_response=True,
            meta={"download_handler": "splash", "dont_redirect": True},
        )
        try:
            response = await download(request)
        except FetchError as error:
            if error.problem.outcome is Outcome.TOO_LARGE:
                raise too_large(url, MAX_PAGE_BYTES) from None
            raise FetchError(Outcome.RENDERER_DOWN, f"Splash is down: {error}") from None
        if response.status == 504:
            raise FetchError(Outcome.TIMEOUT, f"Splash did not finish rendering {url} in time.")
        if response.status != 200:
            raise FetchError(Outcome.RENDERER_DOWN, f"Splash answers with an error (HTTP {response.status}).")
        return response.body.decode(errors="replace")


class _SplashMiddleware(SplashMiddleware):
    """scrapy-splash's middleware with the signatures that Scrapy now calls."""

    def process_request(self, request: Request) -> Request | None:
        return super().process_request(request, self.crawler.spider)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        return super().process_response(request, response, self.crawler.spider)
