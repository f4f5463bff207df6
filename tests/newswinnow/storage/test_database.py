import stat
import threading
from contextlib import ExitStack
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from newswinnow.articles.store import articles, retention
from newswinnow.errors import InvalidInput, Unavailable
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.search.query import And
from newswinnow.storage import backups
from newswinnow.storage.database import DATABASE_FILE
from newswinnow.storage.tables import metadata
from tests.support.commands import start
from tests.support.installation import add_article, local_settings, work_off


def no_progress(done, total):
    pass


def test_the_migrations_build_the_tables_that_the_code_uses(installation):
    def ours(name, kind, parents):
        return not (kind == "table" and name.startswith("search_"))

    with installation.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": ours})
        assert compare_metadata(context, metadata) == []


@pytest.mark.parametrize("backend", ["sqlite", pytest.param("postgres", marks=pytest.mark.cluster)])
def test_several_processes_can_start_on_an_empty_database(backend, request, tmp_path):
    env, stack = {"NEWSWINNOW_HOME": str(tmp_path)}, ExitStack()
    if backend == "postgres":
        env["NEWSWINNOW_DATABASE_URL"] = stack.enter_context(request.getfixturevalue("postgres").database())
        env["NEWSWINNOW_SEARCH_URL"] = request.getfixturevalue("search_server").url()
    log = tmp_path / "log"
    processes = [start("sources", "add", f"outlet{number}.example", env=env, log=log) for number in range(4)]
    with stack:
        assert [process.wait() for process in processes] == [0] * 4, log.read_text()


def test_a_database_from_a_newer_release_is_refused_by_name(installation):
    with installation.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InvalidInput, match="schema 9999, from a newer release"):
        Installation(installation.settings)


def test_postgresql_without_a_search_server_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="NEWSWINNOW_SEARCH_URL"):
        Installation(local_settings(tmp_path, database_url="postgresql://127.0.0.1:1/news"))


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    file = tmp_path / "notes.db"
    file.write_text("notes " * 100)
    with pytest.raises(Unavailable, match=r"notes\.db cannot be used"):
        Installation(local_settings(tmp_path, database_url=f"sqlite:///{file}"))
    assert file.read_text() == "notes " * 100


def test_only_its_owner_can_read_the_database(one_machine):
    assert stat.S_IMODE((one_machine.settings.home / DATABASE_FILE).stat().st_mode) == 0o600


def test_retention_removes_old_articles_but_never_reviewed_ones(installation):
    old, reviewed, recent = (add_article(installation, score=0.9) for _ in range(3))
    work_off(installation)
    with installation.database.write() as connection:
        articles.change(connection, [old, reviewed], seen=now() - timedelta(days=40))
        articles.change(connection, [reviewed], review="credible")
    work_off(installation)
    with installation.database.write() as connection:
        expired = retention.expired(connection, now() - timedelta(days=30))
        assert len(expired) == 1
        retention.delete_articles(connection, expired)
    work_off(installation)
    assert installation.finder.count(And()) == 2
    assert {article.id for article in installation.finder.every(And())} == {reviewed, recent}


def test_a_backup_taken_during_writes_is_restored_whole(one_machine, tmp_path):
    before = [add_article(one_machine, score=0.9) for _ in range(20)]
    work_off(one_machine)
    backed_up = threading.Event()

    def keep_writing():
        while not backed_up.is_set():
            add_article(one_machine, score=0.1)

    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        backups.back_up(one_machine.settings, tmp_path / "copy.db", no_progress)
    finally:
        backed_up.set()
        writer.join()
    elsewhere = local_settings(tmp_path / "elsewhere")
    backups.restore(elsewhere, tmp_path / "copy.db", no_progress)
    with Installation(elsewhere) as restored:
        flagged = restored.finder.parse("flagged:true")
        assert list(restored.finder.every(flagged)) == list(one_machine.finder.every(flagged))
        work_off(restored)
        with restored.database.read() as connection:
            assert connection.scalar(text("PRAGMA integrity_check")) == "ok"
            assert articles.count(connection) == restored.finder.count(restored.finder.parse("status:scored"))
            assert articles.count(connection) >= len(before)


def test_backup_and_restore_replace_nothing(one_machine, tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("notes " * 100)
    with pytest.raises(InvalidInput, match="never replaced"):
        backups.back_up(one_machine.settings, file, no_progress)
    with pytest.raises(InvalidInput, match="never replaced"):
        backups.restore(one_machine.settings, file, no_progress)
    empty = local_settings(tmp_path / "empty")
    with pytest.raises(InvalidInput, match="cannot be copied as a newswinnow database"):
        backups.restore(empty, file, no_progress)
    assert list(empty.home.iterdir()) == []
