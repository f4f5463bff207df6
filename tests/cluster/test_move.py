import subprocess

import pytest
from sqlalchemy import select

from newswinnow.accounts import users
from newswinnow.installation import Installation
from newswinnow.pipeline.events import JobKind
from newswinnow.reviews import actions
from newswinnow.search.query import And
from newswinnow.storage.tables import metadata
from tests.support.commands import run
from tests.support.deciding import record_review
from tests.support.installation import add_article, add_source, environment, work_off

pytestmark = pytest.mark.cluster


def rows(installation):
    with installation.database.read() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }


def test_one_command_moves_a_whole_installation(one_machine, on_servers):
    source = add_source(one_machine, list_name="Local", tags="a, b", interval="1h")
    ids = [
        add_article(one_machine, source, score=number / 10, authors=("Tést Author",)) for number in range(10)
    ]
    work_off(one_machine, JobKind.STORY)
    analyst = users.add(one_machine.database, "Test Analyst", "a long test password", users.Role.ANALYST)
    record_review(one_machine.database, ids[-1], analyst.id, actions.Label.MISLEADING, "A note.")
    work_off(one_machine, JobKind.STORY, JobKind.INDEX)

    moved = run("move", env=environment(on_servers))
    assert moved.returncode == 0, moved.stderr
    assert rows(on_servers) == rows(one_machine)
    assert list(on_servers.finder.every(And())) == list(one_machine.finder.every(And()))
    assert on_servers.finder.count(on_servers.finder.parse("review:misleading")) == 1
    assert add_article(on_servers, "https://herald.example/") == ids[-1] + 1

    again = run("move", env=environment(on_servers))
    assert again.returncode == 1
    assert "never overwritten" in again.stderr


def test_a_dump_is_restored_as_the_manual_says(on_servers, postgres, tmp_path):
    add_article(on_servers, score=0.9)
    work_off(on_servers, JobKind.STORY, JobKind.INDEX)
    dump, dumped, found = tmp_path / "dump", rows(on_servers), list(on_servers.finder.every(And()))
    subprocess.run(
        ["pg_dump", "--format=custom", f"--file={dump}", on_servers.settings.database_url], check=True
    )
    add_article(on_servers)
    work_off(on_servers)

    with postgres.database() as empty:
        subprocess.run(["pg_restore", "--no-owner", f"--dbname={empty}", dump], check=True)
        with Installation(on_servers.settings.model_copy(update={"database_url": empty})) as restored:
            assert rows(restored) == dumped
            assert run("reindex", env=environment(restored)).returncode == 0
            assert (restored.finder.count(And()), list(restored.finder.every(And()))) == (1, found)
