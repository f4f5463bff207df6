"""Snapshots, outbound links, removed pages and imported archives."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("articles", sa.Column("imported", sa.Boolean(), server_default=sa.false(), nullable=False))
    for name in ("kept_since", "recheck_at", "removed"):
        op.add_column("articles", sa.Column(name, sa.Double()))
    _partial_index("ix_articles_recheck", "articles", "recheck_at")
    op.add_column("versions", sa.Column("links", sa.JSON(), server_default="[]", nullable=False))
    op.add_column(
        "versions", sa.Column("reextracted", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.create_table(
        "snapshots",
        sa.Column("id", ID, primary_key=True),
        sa.Column("source_id", ID, sa.ForeignKey("sources.id"), nullable=False),
        sa.Column("article_id", ID, sa.ForeignKey("articles.id", ondelete="CASCADE"), index=True),
        sa.Column("version", sa.Integer()),
        sa.Column("held_since", sa.Double()),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("status", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("headers", sa.JSON(), nullable=False),
        sa.Column("served_at", sa.Double(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sqlite_autoincrement=True,
    )
    _partial_index("ix_snapshots_held", "snapshots", "held_since")
    op.create_table(
        "archive_imports",
        sa.Column("sha256", sa.Text(), primary_key=True),
        sa.Column("records", sa.Integer(), nullable=False),
    )
    # What was flagged, assigned or reviewed is evidence too. It is not read again: with no snapshot to
    # compare, what a better extractor finds would pass for an edit.
    op.execute(
        "UPDATE articles SET kept_since = seen WHERE id IN (SELECT article_id FROM verdicts WHERE flagged)"
        " OR story_id IN (SELECT story_id FROM actions)"
    )


def _partial_index(name: str, table: str, column: str) -> None:
    where = sa.text(f"{column} IS NOT NULL")
    op.create_index(name, table, [column], sqlite_where=where, postgresql_where=where)
