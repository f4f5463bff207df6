import os

import pytest


def missing(reason):
    """Skip a test for want of an outside program; in CI, which installs them all, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
