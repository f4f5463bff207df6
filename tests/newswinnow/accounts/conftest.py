from tests.support.accounts import _cheap_hashes  # noqa: F401
