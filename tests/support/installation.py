"""An installation in a temporary folder, and ways to fill it."""

import itertools
import shutil

import pytest

from detector import Status, Verdict
from harvester import Article, PageKind
from newswinnow.articles.document import Document
from newswinnow.articles.store import articles, versions
from newswinnow.installation import Installation
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import leases
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.queues import new_worker
from newswinnow.settings import Settings
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from newswinnow.storage.keys import address_key
from newswinnow.storage.tables import clock
from tests.support.sites import story

_numbers = itertools.count(1)


def local_settings(folder, **more):
    loopback = {"allow_networks": "127.0.0.0/8", "crawl_delay": 0, "request_timeout": 10}
    return Settings(home=folder / "home", **loopback | {"matching": False} | more)


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """A data folder to copy, since the migrations take longer than most tests."""
    with Installation(local_settings(tmp_path_factory.mktemp("new"))) as made:
        return made.settings.home


@pytest.fixture
def one_machine(tmp_path, new_home):
    """An installation on SQLite."""
    settings = local_settings(tmp_path)
    shutil.copytree(new_home, settings.home, dirs_exist_ok=True)
    with Installation(settings) as opened:
        trust_clock(opened)
        yield opened


@pytest.fixture
def on_servers(tmp_path, postgres, search_server):
    """An installation on PostgreSQL and the search server, for tests marked `cluster`."""
    with postgres.database() as database_url, search_server.alias() as alias:
        servers = {"database_url": database_url, "search_url": search_server.url(), "search_index": alias}
        with Installation(local_settings(tmp_path, **servers)) as opened:
            yield opened


@pytest.fixture(params=["one_machine", pytest.param("on_servers", marks=pytest.mark.cluster)])
def installation(request):
    """Runs the test on each of the two."""
    return request.getfixturevalue(request.param)


def environment(installation):
    """The variables under which a `newswinnow` process opens the same installation."""
    given = installation.settings.model_dump(
        include={
            "home",
            "matching",
            "crawl_delay",
            "database_url",
            "search_url",
            "search_index",
            "broker_url",
        },
        exclude_none=True,
    )
    return {f"NEWSWINNOW_{name.upper()}": str(value) for name, value in given.items()} | {
        "NEWSWINNOW_ALLOW_NETWORKS": "127.0.0.0/8"
    }


def add_source(installation, url="https://gazette.example/", **spec):
    """Returns its id. Never run the harvest of an address that is not on loopback."""
    return manage.add(installation.database, [validate(url=url, **spec)])[0].id


def add_article(installation, source="https://gazette.example/", *, score=None, verdict=None, **fields):
    """Store an article of `source` (an address or an id), and return its id. `work_off` makes it searchable.

    A `score` gives it a verdict, flagged from 0.5 up.
    """
    number = next(_numbers)
    made = story(number)
    source_id = source if isinstance(source, int) else add_source(installation, source)
    origin = manage.get(installation.database, source_id).url.rstrip("/")
    defaults = {"url": origin + made.path, "title": made.title, "body": made.body, "language": "en"}
    article = Article(**{"kind": PageKind.ARTICLE, **defaults, **fields})
    if score is not None:
        verdict = Verdict(Status.SCORED, "test-model", score, score >= 0.5, "general", {"general": 1.0})
    with installation.database.write() as connection:
        article_id = versions.add(
            connection, address_key(article.url), Document(article, source_id, article.url, article.url)
        )
        if verdict:
            articles.save_verdicts(connection, [(articles.load(connection, [article_id])[0], verdict)])
    return article_id


def trust_clock(installation):
    """Have the installation believe a clock that the test has moved forward."""
    with installation.database.write() as connection:
        connection.execute(clock.update().values(read_at=now(), trusted=now()))


def load_article(installation, article_id):
    with installation.database.read() as connection:
        return articles.load(connection, [article_id])[0]


def work_off(installation, *kinds):
    """Run the due jobs of `kinds` (by default, indexing) in this thread, until none is due."""
    kinds = kinds or (JobKind.STORY, JobKind.INDEX)
    with (
        new_worker(installation, Queue.HARVEST, kinds) as harvest,
        new_worker(installation, Queue.DETECT, kinds) as detect,
    ):
        while sum(_run_due(worker, task) for worker in (harvest, detect) for task in worker.tasks.values()):
            pass


def _run_due(worker, task):
    with worker.database.read() as connection:
        due = leases.due(connection, task.kind, task.batch, 1)
    if due:
        worker.prepare(task)
        for batch in worker.claim(due):
            worker.run(task, batch)
    return len(due)
