"""A news site on loopback that a test fills with pages, and the stories to fill it with."""

import random
import sys
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.message import Message
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network

LOOPBACK = (ip_network("127.0.0.0/8"),)

_TOWNS = [
    "Ashford",
    "Brookvale",
    "Carlton",
    "Dunmore",
    "Eastwick",
    "Fairhaven",
    "Glenrock",
    "Highbury",
    "Kingsmere",
    "Lakeside",
]
_BODIES = [
    "council",
    "transport authority",
    "school board",
    "water company",
    "health trust",
    "port authority",
]
_THINGS = ["bridge", "library", "tram line", "flood barrier", "clinic", "market hall", "reservoir", "theatre"]
_ACTS = ["approves", "delays", "reviews", "funds", "debates", "expands", "reopens", "inspects"]
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
_WHO = ["Residents", "Engineers", "Shop owners", "Auditors", "Teachers", "Planners", "Commuters", "Officials"]
_SAID = ["said", "warned", "reported", "argued", "confirmed", "estimated", "noted", "told the meeting"]
_CLAIMS = [
    "work on the {thing} would take about {n} months",
    "the cost had risen by {n} per cent since the spring",
    "some {n} households near the {thing} would be affected",
    "the {body} had received {n} written objections",
    "a survey of {n} streets in {town} showed broad support",
    "the contract would create {n} jobs over the coming year",
    "repairs to the old {thing} had been put off {n} times",
    "traffic through {town} could fall by {n} per cent",
]
_TAILS = [
    "according to papers published on {day}",
    "although {n} details have still to be agreed",
    "and a further report is due within {n} weeks",
    "which is more than the {body} had expected",
    "while talks with {n} suppliers continue",
    "but no final decision is likely before next {day}",
]


@dataclass
class Story:
    path: str
    title: str
    paragraphs: list[str]
    published: datetime
    author: str = "Test Author"

    @property
    def body(self):
        return "\n\n".join(self.paragraphs)

    @property
    def text_html(self):
        return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.paragraphs)

    def html(self, head=""):
        return page(
            self.title,
            f"<article><h1>{escape(self.title)}</h1>{self.text_html}</article>",
            f'<meta property="og:type" content="article"><meta name="author" content="{escape(self.author)}">'
            f'<meta property="article:published_time" content="{self.published.isoformat()}">{head}',
        )


def story(number, *, published=None, paragraphs=6):
    """The same story for the same number, and another text for each other number. An hour old by default."""
    pick = random.Random(number)
    facts = {"town": pick.choice(_TOWNS), "body": pick.choice(_BODIES), "thing": pick.choice(_THINGS)}

    def sentence():
        parts = (pick.choice(_CLAIMS), pick.choice(_TAILS))
        claim, tail = (part.format(n=pick.randint(3, 95), day=pick.choice(_DAYS), **facts) for part in parts)
        return f"{pick.choice(_WHO)} {pick.choice(_SAID)} that {claim}, {tail}."

    title = f"{facts['town']} {facts['body']} {pick.choice(_ACTS)} {facts['thing']} plan {number}"
    return Story(
        f"/news/{title.lower().replace(' ', '-')}",
        title,
        [" ".join(sentence() for _ in range(3)) for _ in range(paragraphs)],
        published or datetime.now(UTC).replace(microsecond=0) - timedelta(hours=1),
    )


def page(title, body, head=""):
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f'{head}</head><body><nav><a href="/">Home</a></nav><main>{body}</main>'
        "<footer>All rights reserved</footer></body></html>"
    )


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0  # seconds before the answer; closing the site ends the wait
    raw: bool = False  # the body is the whole response, status line and all


@dataclass
class Visit:
    path: str
    headers: Message
    time: float  # by time.monotonic()


class Site:
    """Answers 404 wherever nothing was added. Another `host` in 127.0.0.0/8 is another outlet."""

    def __init__(self, host="127.0.0.1", *, name="The Test Gazette", tls=None):
        self.name = name
        self.routes = {}
        self.visits = []
        self.closing = threading.Event()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return self.origin + path if path.startswith("/") else path

    def hits(self, path):
        return sum(visit.path == path for visit in self.visits)

    def add(self, path, body=b"", **reply):
        """Serve a body (see `Reply`), or a function from a `Visit` to a `Reply`. Returns the URL."""
        self.routes[path] = body if callable(body) else Reply(body, **reply)
        return self.url(path)

    def redirect(self, path, to, status=302):
        return self.add(path, status=status, headers={"Location": to})

    def robots(self, text):
        return self.add("/robots.txt", text, content_type="text/plain")

    def publish(self, numbers, **options):
        """Serve `story(number, **options)` for each number, and return the stories."""
        stories = [story(number, **options) for number in numbers]
        for each in stories:
            self.add(each.path, each.html())
        return stories

    def feed(self, items, path="/feed.xml", **reply):
        """Serve an RSS feed of stories, paths or URLs."""
        entries = "".join(
            f"<item><link>{escape(url)}</link>"
            f"{f'<pubDate>{format_datetime(date)}</pubDate>' if date else ''}</item>"
            for url, date in self._entries(items)
        )
        channel = f"<title>{escape(self.name)}</title><link>{self.url()}</link>{entries}"
        xml = f'<rss version="2.0"><channel>{channel}</channel></rss>'
        return self.add(path, xml, **{"content_type": "application/rss+xml", **reply})

    def feed_of(self, *items, path="/feed.xml", home=None, **reply):
        """Serve an RSS feed of items that are given as the markup inside `<item>`."""
        entries = "".join(f"<item>{item}</item>" for item in items)
        channel = f"<title>{self.name}</title><link>{home or self.url()}</link>{entries}"
        xml = f"<rss><channel>{channel}</channel></rss>"
        return self.add(path, xml, **{"content_type": "application/rss+xml", **reply})

    def sitemap(self, items, path="/sitemap.xml", *, index=False, **reply):
        """Serve a sitemap, or an index of sitemaps, of stories, paths, URLs or (path, date) pairs."""
        root, tag = ("sitemapindex", "sitemap") if index else ("urlset", "url")
        entries = "".join(
            f"<{tag}><loc>{escape(url)}</loc>"
            f"{f'<lastmod>{date.isoformat()}</lastmod>' if date else ''}</{tag}>"
            for url, date in self._entries(items)
        )
        xml = f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
        return self.add(path, xml, **{"content_type": "application/xml", **reply})

    def front_page(self, stories=(), path="/", *, feed=None, sections=()):
        """Serve a page of headlines that names a feed and links to section pages."""
        menu = "".join(f'<a href="{section}">{section.strip("/").title()}</a> ' for section in sections)
        teasers = "".join(
            f'<li><h2><a href="{each.path}">{escape(each.title)}</a></h2></li>' for each in stories
        )
        head = f'<link rel="alternate" type="application/rss+xml" href="{feed}">' if feed else ""
        return self.add(path, page(self.name, f"<nav>{menu}</nav><ul>{teasers}</ul>", head))

    def _entries(self, items):
        for item in items:
            if isinstance(item, Story):
                item = (item.path, item.published)
            path, date = item if isinstance(item, tuple) else (item, None)
            yield self.url(path), date


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client may hang up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        visit = Visit(self.path, self.headers, time.monotonic())
        site.visits.append(visit)
        reply = site.routes.get(self.path) or site.routes.get(self.path.partition("?")[0])
        reply = reply(visit) if callable(reply) else reply or Reply("Not found", 404)
        if site.closing.wait(reply.delay):
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        if reply.raw:
            self.wfile.write(body)
            self.close_connection = True
            return
        status = reply.status
        if "ETag" in reply.headers and self.headers["If-None-Match"] == reply.headers["ETag"]:
            status, body = 304, b""
        self.send_response(status)
        for name, value in {
            "Content-Type": reply.content_type,
            "Content-Length": len(body),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
