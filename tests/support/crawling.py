"""Running the harvest of an installation's sources, and letting time pass for them."""

from datetime import UTC, datetime

from sqlalchemy import update

from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import queue_due_sources
from newswinnow.search.query import And
from newswinnow.sources import manage
from newswinnow.storage import tables
from tests.support.installation import work_off

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def crawl(installation, *source_ids):
    """Press Crawl now on the sources, and return every stored article, oldest first."""
    manage.crawl_now(installation.database, source_ids)
    work_off(installation, JobKind.HARVEST, JobKind.STORY, JobKind.INDEX)
    return sorted(installation.finder.every(And()), key=lambda article: article.id)


def poll(installation):
    """Have the scheduler poll every source."""
    return _after_waiting(installation, tables.sources.c.next_poll_at)


def reread(installation):
    return _after_waiting(installation, tables.links.c.reread_at)


def set_times(installation, column, moment):
    with installation.database.write() as connection:
        connection.execute(update(column.table).where(column.is_not(None)).values({column: moment}))


def report(installation, source_id):
    return manage.report(installation.database, source_id)


def _after_waiting(installation, timer):
    set_times(installation, timer, now())
    queue_due_sources(installation)
    return crawl(installation)
