"""Run the scripts of a page that has been fetched.

A renderer is handed the page itself, so its origin's status, redirects and robots.txt have counted.
"""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any, Protocol

from scrapy import Request
from scrapy.http import Response

from harvester.errors import HarvesterError
from harvester.options import Options

Download = Callable[[Request], Awaitable[Response]]


class Renderer(Protocol):
    settings: dict[str, Any]  # what it adds to Scrapy's

    async def render(self, url: str, html: str, download: Download) -> str:
        """Return the page's markup after its scripts have run."""


def load_renderer(options: Options) -> Renderer | None:
    if not (name := options.renderer):
        return None
    try:
        module = import_module(f"{__name__}.{name}")
    except ModuleNotFoundError:
        raise HarvesterError(
            f"Rendering needs its extra: run pip install '.[{name}]' in the checkout."
        ) from None
    return getattr(module, name.title())(options)
