"""pyproject.toml declares what the code imports, no more and no less, and requirements.txt pins it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
REQUIRED = PYPROJECT["project"]["dependencies"]
EXTRAS = PYPROJECT["project"]["optional-dependencies"]
FOR_USERS = [*REQUIRED, *EXTRAS["chromium"], *EXTRAS["cluster"], *EXTRAS["splash"]]
LOADED_BY_A_LIBRARY = {"psycopg"}  # by SQLAlchemy


def names(requirements):
    return {re.match(r"[\w-]+", each)[0].lower().replace("_", "-") for each in requirements}


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_the_dependencies_are_those_that_the_code_imports():
    files = (file for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    modules = {module.partition(".")[0] for file in files for module in imported_modules(file)}
    providers = packages_distributions()
    used = names(providers[module][0] for module in modules - {*sys.stdlib_module_names, *PACKAGES})
    assert names(FOR_USERS) == used | LOADED_BY_A_LIBRARY


def test_each_is_pinned():
    pinned = names(re.findall(r"^\S+==", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    assert names([*FOR_USERS, *EXTRAS["dev"]]) - pinned == {"newswinnow"}
