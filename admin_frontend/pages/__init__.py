"""The pages, in a folder for each subject. Each module has one blueprint."""

from flask import Flask

from admin_frontend.pages import monitoring, reference, search
from admin_frontend.pages.accounts import account, entrance, users
from admin_frontend.pages.alerts import destinations, searches
from admin_frontend.pages.factchecks import claims, intake
from admin_frontend.pages.reports import compare, dashboard, profile, spreading
from admin_frontend.pages.reviews import (
    articles,
    lookup,
    matches,  # noqa: F401 (it adds to the blueprint of articles)
    queue,
    rounds,
    snapshots,
)
from admin_frontend.pages.sources import importing, lists, source, table


def install(app: Flask) -> None:
    for module in (
        *(queue, rounds, articles, snapshots, lookup),
        *(searches, destinations),
        *(spreading, compare, profile, dashboard),
        *(table, source, importing, lists),
        *(claims, intake),
        *(entrance, account, users),
        *(search, reference, monitoring),
    ):
        app.register_blueprint(module.page)
