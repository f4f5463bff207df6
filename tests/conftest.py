import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.installation"]

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _own_settings():
    """Keep the tests away from the installation of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEWSWINNOW_")]:
            patch.delenv(name)
        yield
