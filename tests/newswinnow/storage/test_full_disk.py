"""A limit on the size of files stands in for a full disk, which takes privileges to make."""

import resource

from sqlalchemy import text

from newswinnow.sources import manage
from tests.support.commands import run
from tests.support.installation import add_article, environment, load_article


def little_room(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_write_that_finds_no_room_says_so_and_damages_nothing(one_machine, tmp_path):
    article = load_article(one_machine, add_article(one_machine, score=0.9))
    listed = tmp_path / "sources.txt"
    listed.write_text("\n".join(f"outlet-{number}.example" for number in range(400)))
    env = environment(one_machine)

    refused = run("sources", "import", listed, env=env, preexec_fn=little_room(40_000))
    assert refused.returncode == 1
    assert refused.stderr.endswith("newswinnow.db cannot be used: disk I/O error.\n")

    assert run("sources", "import", listed, env=env).returncode == 0
    assert len(manage.every(one_machine.database)) == 401
    assert load_article(one_machine, article.id) == article
    with one_machine.database.read() as connection:
        assert connection.scalar(text("PRAGMA integrity_check")) == "ok"


def test_a_backup_that_finds_no_room_leaves_no_file(one_machine, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    refused = run("backup", folder / "copy", env=environment(one_machine), preexec_fn=little_room(40_000))
    assert (refused.returncode, list(folder.iterdir())) == (1, [])
    assert refused.stderr.startswith(f"{folder / 'copy'} cannot be written")
