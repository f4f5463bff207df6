"""What a caller tells the harvester."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from ipaddress import IPv4Network, IPv6Network
from typing import Literal

AGENT = "newswinnow"  # the token in the user agent and in robots.txt


class Render(StrEnum):
    """When a source's pages go through a browser."""

    NEVER = "never"
    AUTO = "auto"  # when the plain page holds no article and a renderer is configured
    ALWAYS = "always"


@dataclass(frozen=True, slots=True)
class Source:
    """An outlet, by its home page, feed or sitemap, and how to read it.

    `include` and `exclude` are shell-style patterns (`*/sport/*`) for the addresses of articles.
    """

    url: str
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    body_selector: str | None = None
    render: Render = Render.AUTO


@dataclass(frozen=True, slots=True)
class Options:
    """Settings for every request of one harvester.

    Classes are given as themselves or by dotted path. Sources are named by their address, or by their host.
    """

    crawl_delay: float = 1.0  # seconds between requests to a host
    allow_networks: tuple[str | IPv4Network | IPv6Network, ...] = ()  # such as "10.1.0.0/16"
    contact: str | None = None  # a URL or e-mail address for the user agent
    request_timeout: float = 30.0
    renderer: Literal["splash", "chromium"] | None = None
    splash_url: str | None = None
    chromium_path: str | None = None  # None finds it on PATH
    chromium_sandbox: bool = True  # root always runs without it
    proxy: str | None = field(default=None, repr=False)  # such as "http://user:password@proxy:3128"
    source_proxies: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    source_spiders: Mapping[str, str | type] = field(default_factory=dict, hash=False)
    downloader_middlewares: tuple[str | type, ...] = ()


@dataclass(frozen=True, slots=True)
class RunControl:
    """How a caller steers one poll or one fetch."""

    # Asked before each request, in another thread. Once it says no, the call raises `Withdrawn`.
    is_wanted: Callable[[], bool] = lambda: True
    robots_since: datetime | None = None  # an older robots.txt is read again before it may forbid a request
