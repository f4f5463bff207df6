"""The ClaimReview markup of articles, the checkers' pages that are settled, and subscriptions."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_index("ix_factchecks_provenance", "factchecks", ["provenance"])
    op.create_index("ix_factchecks_newest", "factchecks", ["withdrawn", "date", "id", "rating_class"])
    op.create_table(
        "claim_markup",
        sa.Column("article_id", ID, sa.ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("reviews", sa.JSON(), nullable=False),
        sa.Column("unread_source_id", ID, index=True),
    )
    op.create_table(
        "settled_pages",
        sa.Column("article_id", ID, sa.ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    )
    op.create_table(
        "subscriptions",
        sa.Column("id", ID, primary_key=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("waiting", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("read_at", sa.Double()),
        sa.Column("summary", sa.Text()),
        sa.Column("problem", sa.Text()),
        sa.UniqueConstraint("key", name="uq_subscriptions_key"),
        sqlite_autoincrement=True,
    )
