"""The main navigation. It has at most seven entries: a further page becomes a tab of one of them."""

from typing import NamedTuple

from flask import Flask, request


class Section(NamedTuple):
    """`key` opens it after `g`, and `blueprints` are the pages on which it shows as current."""

    name: str
    endpoint: str
    key: str
    blueprints: tuple[str, ...]

    @property
    def is_current(self) -> bool:
        is_in_round = request.blueprint == "articles" and "queue" in request.args
        return ("queue" if is_in_round else request.blueprint) in self.blueprints


SECTIONS = [
    Section("Queue", "queue.show", "q", ("queue",)),
    Section("Spreading", "spreading.show", "p", ("spreading",)),
    Section("Search", "search.show", "s", ("search", "compare", "searches", "destinations")),
    Section("Fact-checks", "factchecks.index", "f", ("factchecks", "factcheck_intake")),
    Section("Look up", "lookup.show", "l", ("lookup",)),
    Section("Sources", "sources.show", "o", ("sources", "source", "profile", "importing", "lists")),
    Section("Dashboard", "dashboard.show", "d", ("dashboard",)),
]


def install(app: Flask) -> None:
    app.jinja_env.globals["SECTIONS"] = SECTIONS
