"""Scrapy's settings. Every component is listed, so none of its defaults (consoles, `file:`) can be on."""

from collections.abc import Iterable
from importlib.metadata import version
from ipaddress import ip_network
from typing import Any

from scrapy.utils.misc import load_object

from harvester.errors import HarvesterError
from harvester.fetching.handler import GuardedHandler
from harvester.limits import MAX_CONNECTIONS, MAX_PAGE_BYTES, MAX_REDIRECTS
from harvester.options import AGENT, Options

# A request passes them from the top, and its response from the bottom.
_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": 600,
    "harvester.fetching.middlewares.redirects.RedirectLimits": 610,
    "harvester.fetching.middlewares.forwarding.Forwarding": 620,
    "harvester.fetching.middlewares.decompression.Decompression": 650,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": 700,
    "harvester.fetching.middlewares.robots.RobotsTxt": 900,
    "harvester.fetching.middlewares.guard.AddressGuard": 910,
    "harvester.fetching.middlewares.turns.HostTurns": 920,
    "harvester.rendering.middleware.Rendering": 930,
    "scrapy.downloadermiddlewares.stats.DownloaderStats": 950,
}
_FIRST_OF_USERS = 543  # they see each request before it is checked, and each response decompressed


def user_agent(options: Options) -> str:
    contact = f"; +{' '.join(options.contact.split())}" if options.contact else ""
    return f"{AGENT}/{version(AGENT)} (news monitor{contact})"


def load_class(name: str | type) -> type:
    """Return the class that a user names by its dotted path."""
    try:
        return load_object(name)
    except (ImportError, NameError, ValueError) as error:
        raise HarvesterError(f"The class {name} cannot be loaded: {str(error).rstrip('.')}.") from None


def scrapy_settings(options: Options) -> dict[str, Any]:
    return {
        "ALLOW_NETWORKS": [ip_network(network) for network in options.allow_networks],
        "CRAWL_DELAY": options.crawl_delay,
        "PROXY": options.proxy,
        "EXTENSIONS_BASE": {"scrapy.extensions.corestats.CoreStats": 0},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        # The redirect middleware asks this one which referrer to pass on.
        "SPIDER_MIDDLEWARES_BASE": {"scrapy.spidermiddlewares.referer.RefererMiddleware": 700},
        "REFERRER_POLICY": "no-referrer",
        "DOWNLOAD_HANDLERS_BASE": {"http": GuardedHandler, "https": GuardedHandler},
        "DOWNLOADER_MIDDLEWARES_BASE": _MIDDLEWARES | _numbered(options.downloader_middlewares),
        "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
        "USER_AGENT": user_agent(options),
        "DOWNLOAD_TIMEOUT": options.request_timeout,
        "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES,
        "DOWNLOAD_WARNSIZE": 0,
        "COMPRESSION_MAX_ENCODINGS": 2,
        "REDIRECT_MAX_TIMES": MAX_REDIRECTS,
        # Turns pace each host and the handler bounds the responses, so Scrapy need hold nothing back.
        "CONCURRENT_REQUESTS": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": MAX_CONNECTIONS,
        "RESPONSE_MAX_ACTIVE_SIZE": 0,
        "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
        "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
        "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",  # each run filters its own requests
        "WARN_ON_GENERATOR_RETURN_VALUE": False,
        "STATS_DUMP": False,
        "LOG_VERSIONS": [],
    }


def _numbered(middlewares: Iterable[str | type]) -> dict[Any, int]:
    return {load_class(name): order for order, name in enumerate(middlewares, _FIRST_OF_USERS)}
