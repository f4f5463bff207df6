import pytest
from jinja2 import FileSystemBytecodeCache

from admin_frontend import create_app
from tests.admin_frontend.newsroom import fill
from tests.admin_frontend.visitors import Program, Visitor
from tests.support.accounts import _cheap_hashes  # noqa: F401
from tests.support.browser import browser, page  # noqa: F401


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture
def app(one_machine, compiled_templates):
    made = create_app(one_machine, "http://127.0.0.1:8000")
    made.jinja_env.bytecode_cache = compiled_templates
    return made


@pytest.fixture
def newsroom(one_machine):
    fill(one_machine)
    return one_machine


@pytest.fixture
def visitor(app):
    """An administrator's browser."""
    return Visitor(app, "administrator")


@pytest.fixture
def api(app):
    """An administrator's program."""
    return Program(app, "administrator")
