import os

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

pytest_plugins = [
    "tests.support.installation",
    "tests.support.matching",
    "tests.support.servers",
    "tests.support.small_model",
]

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
# Hypothesis also draws on the constants of whichever of our modules are loaded, so an example would depend on
# the tests that ran before it.
providers._get_local_constants = providers.Constants


def pytest_collection_modifyitems(config, items):
    """Cluster tests run only when they are asked for, with `-m cluster`."""
    if "cluster" not in config.option.markexpr:
        for item in items:
            if item.get_closest_marker("cluster"):
                item.add_marker(pytest.mark.skip("needs real servers: `make test-cluster` starts them"))


@pytest.fixture(autouse=True, scope="session")
def _own_settings():
    """Keep the tests away from the installation of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEWSWINNOW_")]:
            patch.delenv(name)
        yield
