from contextlib import ExitStack, closing

import pytest

from newswinnow.storage.clock import ClockWatch, trusted_now
from newswinnow.storage.database import Database
from newswinnow.storage.migrate import migrate
from tests.support.servers import PgBouncer


@pytest.mark.cluster
def test_two_processes_repeat_their_statements_through_one_pooled_connection(postgres):
    bouncer = PgBouncer(postgres)
    with postgres.database() as url, ExitStack() as stack:
        stack.callback(bouncer.remove)
        bouncer.start()
        pooled = url.replace(f":{postgres.port}/", f":{bouncer.port}/")
        first, second = (stack.enter_context(closing(Database(pooled))) for _ in range(2))
        migrate(first)
        with first.read() as connection:
            before = trusted_now(connection)

        for database in (first, second) * 10:  # the driver would prepare a statement at its fifth run
            ClockWatch(database)()

        with second.read() as connection:
            assert trusted_now(connection) > before
