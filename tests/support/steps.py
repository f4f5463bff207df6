"""The work that SQLite does, which unlike its time is the same in every run."""

from sqlalchemy import event


def counted_steps(database):
    """Return a list that gains an item with each step of any statement from now on."""
    steps = []

    def count(connection, *_):
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)

    for pool in (database._readers, database._writers):
        event.listen(pool.engine, "before_execute", count)
    return steps
