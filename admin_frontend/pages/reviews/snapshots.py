"""An article's snapshots. They leave only inside a WARC file, so no browser runs one as our page."""

from flask import Blueprint, Response

from admin_frontend import files
from admin_frontend.current import database, installation
from newswinnow.articles import evidence
from newswinnow.articles.store.snapshots import Snapshot
from newswinnow.moments import format_duration

page = Blueprint("snapshots", __name__)


@page.get("/articles/<int:article_id>/snapshots.warc.gz")
def download(article_id: int) -> Response:
    return files.snapshots(article_id)


@page.app_template_global()
def snapshots_of(article_id: int) -> list[Snapshot]:
    return evidence.snapshots_of(database, article_id)


@page.app_template_global()
def snapshot_period() -> str:
    return format_duration(installation().settings.keep_snapshots)
