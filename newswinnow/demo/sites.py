"""The invented outlets' web sites, each on a port of its own on loopback."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from jinja2 import Environment, PackageLoader

from newswinnow.demo.press import OUTLETS, Outlet, publications
from newswinnow.moments import now

LOOPBACK = "127.0.0.1"
_SECOND_THOUGHTS = timedelta(seconds=10)  # from a page's first reading to its edit or removal
_TEMPLATES = Environment(loader=PackageLoader("newswinnow.demo"), autoescape=True)
_FEED = "/feed.xml"


class Site(ThreadingHTTPServer):
    def __init__(self, outlet: Outlet) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.outlet, self.address = outlet, f"http://{LOOPBACK}:{self.server_port}"
        self._started = now().replace(microsecond=0)
        self._first_read: dict[str, datetime] = {}

    def page(self, path: str) -> str | None:
        """Return the page at a path as it stands now, or None if there is none."""
        published = publications(self.outlet, self._started, now())
        listed = {each.path: each for each in published if not (each.taken_down and self._is_ripe(each.path))}
        if path in ("/", _FEED):
            return self._render("feed.xml" if path == _FEED else "front.html", articles=listed.values())
        if not (article := listed.get(path)):
            return None
        text = article.edited if article.edited and self._is_ripe(path) else article.text
        self._first_read.setdefault(path, now())
        return self._render("article.html", article=article, paragraphs=text.split("\n\n"))

    def _is_ripe(self, path: str) -> bool:
        return path in self._first_read and now() - self._first_read[path] > _SECOND_THOUGHTS

    def _render(self, template: str, **values: object) -> str:
        return _TEMPLATES.get_template(template).render(outlet=self.outlet, address=self.address, **values)


class _Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        if (page := self.server.page(self.path)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body, kind = page.encode(), "application/atom+xml" if self.path == _FEED else "text/html"
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Say nothing, since the terminal is the desk's."""


@contextmanager
def serving_sites() -> Iterator[list[Site]]:
    with ExitStack() as stack:
        sites = [stack.enter_context(Site(outlet)) for outlet in OUTLETS]
        for site in sites:
            threading.Thread(target=site.serve_forever, args=(0.1,), daemon=True).start()
            stack.callback(site.shutdown)
        yield sites
