"""Let any job be one whose asker waits. A batch of texts outlives no request, so none is carried over."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.drop_table("text_batches")
    op.execute("DELETE FROM jobs WHERE kind = 'score_texts'")
    op.create_table(
        "calls",
        sa.Column("id", ID, primary_key=True),
        sa.Column("sent_at", sa.Double(), nullable=False),
        sa.Column("question", sa.JSON(), nullable=False),
        sa.Column("answer", sa.JSON()),
        sqlite_autoincrement=True,
    )
