"""The rules of docs/architecture.md that import-linter cannot see."""

import ast
from collections import defaultdict
from pathlib import Path

from newswinnow.storage.tables import metadata

ROOT = Path(__file__).parents[1]
PACKAGES = ("admin_frontend", "detector", "harvester", "newswinnow", "userfiles")
WRITES = {"insert", "update", "delete", "upsert", "update_in_order"}


def nodes(*packages):
    for path in sorted(path for package in packages for path in (ROOT / package).rglob("*.py")):
        if "migrations" not in path.parts:
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                yield path.relative_to(ROOT), node


def written_table(node):
    """Return the table of a call such as `update(jobs)` or `upsert(connection, tables.jobs)`."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) in WRITES:
        target = ast.unparse(node.args[node.func.id == "upsert"]).removeprefix("tables.").partition(".")[0]
        return target if target in metadata.tables else None
    return None


def test_each_table_is_written_by_one_subject():
    writers = defaultdict(set)
    for path, node in nodes("newswinnow"):
        if table := written_table(node):
            writers[table].add(path.parts[1])

    assert (writers["jobs"], writers["articles"]) == ({"jobs"}, {"articles"})
    assert {table: subjects for table, subjects in writers.items() if len(subjects) > 1} == {}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path, node in nodes(*PACKAGES):
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
            homes[node.name].append(str(path))

    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
