"""Fixtures for tests that sign in."""

import pytest
from argon2 import PasswordHasher, profiles

from newswinnow.accounts import passwords


@pytest.fixture(autouse=True)
def _cheap_hashes(monkeypatch):
    """Argon2 still, at a cost that suits tests."""
    monkeypatch.setattr(passwords, "_HASHER", PasswordHasher.from_parameters(profiles.CHEAPEST))
