"""One blueprint for each page."""

from flask import Flask

from admin_frontend.pages import (
    account,
    articles,
    compare,
    dashboard,
    destinations,
    entrance,
    factcheck_intake,
    factchecks,
    importing,
    lists,
    lookup,
    matches,  # noqa: F401 (it adds to the blueprint of articles)
    monitoring,
    profile,
    queue,
    reference,
    rounds,
    search,
    searches,
    snapshots,
    source,
    sources,
    spreading,
    users,
)


def install(app: Flask) -> None:
    desk = (queue, rounds, articles, snapshots, lookup, searches, destinations)
    overviews = (spreading, search, compare, profile, dashboard)
    crawl_lists = (sources, source, importing, lists)
    checks = (factchecks, factcheck_intake)
    others = (entrance, account, users, reference, monitoring)
    for module in (*desk, *overviews, *crawl_lists, *checks, *others):
        app.register_blueprint(module.page)
