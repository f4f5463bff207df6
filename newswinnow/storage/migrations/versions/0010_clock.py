"""The record of the clock, and room between the priorities of jobs for each source's turn."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    clock = op.create_table(
        "clock",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("read_at", sa.Double(), nullable=False),
        sa.Column("trusted", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_clock")),
    )
    op.bulk_insert(clock, [{"id": 1, "read_at": time.time(), "trusted": time.time()}])
    op.execute("UPDATE jobs SET priority = 1000 WHERE priority = 1")
