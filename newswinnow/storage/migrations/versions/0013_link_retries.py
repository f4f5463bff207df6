"""What links need to be retried, ordered and forgotten, and what a poll learns and is asked."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

BACKGROUND = 1000


def upgrade() -> None:
    op.add_column("sources", sa.Column("asked_at", sa.Double()))
    op.add_column("sources", sa.Column("cache_busters", sa.JSON(), server_default="[]", nullable=False))
    op.create_index("ix_sources_host", "sources", ["host"])
    op.add_column("links", sa.Column("item", sa.JSON(none_as_null=True)))
    for name in ("priority", "unanswered"):
        op.add_column("links", sa.Column(name, sa.Integer(), server_default="0", nullable=False))
    for name in ("listed_at", "retry_at"):
        op.add_column("links", sa.Column(name, sa.Double()))
    op.execute(f"UPDATE links SET listed_at = {time.time()}")
    op.execute(f"UPDATE links SET priority = {BACKGROUND} WHERE backfill OR reads > 0")
    # The pages that were given up get their next try, and the links that were ruled out are judged anew.
    op.execute(
        "UPDATE links SET retry_at = fetched_at WHERE reads = 0 AND due_at IS NULL"
        " AND outcome NOT IN ('listing', 'not_html', 'too_large', 'too_deep', 'excluded')"
    )
    op.drop_index("ix_links_due", "links")
    _partial_index("ix_links_due", ["source_id", "priority", "attempts", "id"], "due_at IS NOT NULL")
    _partial_index("ix_links_failed", ["source_id"], "retry_at IS NOT NULL")
    _partial_index("ix_links_backfill", ["source_id"], "backfill")
    _partial_index(
        "ix_links_listed", ["source_id", "listed_at"], "article_id IS NULL OR outcome = 'duplicate'"
    )


def _partial_index(name: str, columns: list[str], where: str) -> None:
    op.create_index(name, "links", columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))
