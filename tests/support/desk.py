"""Texts, people and shortcuts for the tests of the desk."""

import json
import random
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sqlalchemy import insert, update

from detector import Status, Verdict
from harvester import Article, PageKind
from newswinnow.articles.document import Document, Route
from newswinnow.articles.store import articles, versions
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.storage import tables
from newswinnow.storage.tables import users
from tests.support.installation import add_article, load_article, work_off


def prose(seed, words=200):
    """Paragraphs of forty words, which share no run of words with those of another seed."""
    pick = random.Random(seed)
    made = [f"word{pick.randrange(5000)}" for _ in range(words)]
    return "\n\n".join(" ".join(made[start : start + 40]) for start in range(0, words, 40))


def reprinted(body, outlet):
    """With the outlet's own lead and footer."""
    rest = body.partition("\n\n")[2]
    return "\n\n".join([prose(f"lead {outlet}", 30), rest, prose(f"footer {outlet}", 30)])


def add_user(installation, name="Test Analyst", role="analyst"):
    row = {"key": name.lower(), "name": name, "role": role, "password_hash": "", "created_at": now()}
    with installation.database.write() as connection:
        return connection.scalar(insert(users).returning(users.c.id), row)


def add_story(installation, seed, score=0.9, **fields):
    return add_article(installation, body=prose(seed), score=score, **fields)


def add_reprint(installation, seed, outlet, score=0.9, **fields):
    body = reprinted(prose(seed), outlet)
    return add_article(installation, f"https://{outlet}.example/", body=body, score=score, **fields)


def settle(installation):
    work_off(installation, JobKind.STORY, JobKind.INDEX)


def rescore(installation, article_id, score):
    verdict = Verdict(Status.SCORED, "another-model", score, score >= 0.5)
    article = load_article(installation, article_id)
    with installation.database.write() as connection:
        articles.save_verdicts(connection, [(article, verdict)])


def edit(installation, article_id, route=Route.FETCHED, **changes):
    stored = load_article(installation, article_id)
    same = Article(stored.url, PageKind.ARTICLE, stored.title, body=stored.body)
    with installation.database.write() as connection:
        document = Document(replace(same, **changes), stored.source_id, stored.url, stored.url, route=route)
        versions.revise(connection, stored, document)


def backdate(installation, article_id, age):
    """Call this before the article is grouped."""
    write(
        installation,
        update(tables.articles).where(tables.articles.c.id == article_id).values(seen=now() - age),
    )


def write(installation, statement):
    with installation.database.write() as connection:
        connection.execute(statement)


class Webhook(ThreadingHTTPServer):
    """Keeps the JSON that is posted to it on loopback, while `status` is 200.

    It calls `before_answering` first. A redirect leads to a page that gives 200, as a sign-in page does.
    """

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Posted)
        self.received, self.status, self.before_answering = [], 200, lambda: None
        self.url = f"json://127.0.0.1:{self.server_port}/hooks/secret-token"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A sender may hang up before the answer."""


class _Posted(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.received.append(payload)
        self.server.before_answering()
        self.send_response(self.server.status)
        self.send_header("Location", "/sign-in")
        self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass
