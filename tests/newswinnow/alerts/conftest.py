from tests.support.alerting import hook  # noqa: F401
