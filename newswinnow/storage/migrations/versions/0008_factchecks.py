"""Fact-checks, the addresses at which their claims appeared, and what their ratings mean."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "factchecks",
        sa.Column("id", ID, primary_key=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("address_key", sa.Text(), index=True),
        sa.Column("claim", sa.Text(), nullable=False),
        sa.Column("rating", sa.Text()),
        sa.Column("wording_key", sa.Text(), nullable=False, index=True),
        sa.Column("rating_class", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("url", "title", "checker", "date", "lang", "claimant")),
        sa.Column("appearances", sa.JSON(), nullable=False),
        sa.Column("provenance", sa.Text(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("added_at", sa.Double(), nullable=False),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.UniqueConstraint("key", name="uq_factchecks_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "factcheck_appearances",
        sa.Column("address_key", sa.Text(), primary_key=True),
        sa.Column(
            "factcheck_id",
            ID,
            sa.ForeignKey("factchecks.id", ondelete="CASCADE"),
            primary_key=True,
            index=True,
        ),
    )
    op.create_table(
        "rating_mappings",
        sa.Column("wording_key", sa.Text(), primary_key=True),
        sa.Column("rating_class", sa.Text(), nullable=False),
    )
