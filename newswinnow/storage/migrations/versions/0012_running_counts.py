"""Count articles as they come and go, and let figures on a period read that period alone."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "counted_articles",
        sa.Column("id", _ID, autoincrement=False, nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("source_id", _ID, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_counted_articles")),
    )
    op.create_table(
        "status_totals",
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("articles", sa.Integer(), nullable=False),
        sa.Column("flagged", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("status", name=op.f("pk_status_totals")),
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    _count_what_is_stored(day="seen / 86400" if is_sqlite else "floor(seen / 86400)")
    if is_sqlite:
        op.execute("DROP INDEX ix_search_documents_source_id")
        op.execute("""
            CREATE INDEX ix_search_documents_source_id ON search_documents (source_id, date, label_set, day)
        """)


def _count_what_is_stored(day: str) -> None:
    """`source_days` is filled anew, since it still counts the articles that retention has deleted."""
    op.execute(f"""
        INSERT INTO counted_articles
        SELECT a.id, CAST({day} AS integer), source_id, coalesce(status, 'pending'), coalesce(flagged, false)
        FROM articles a LEFT JOIN verdicts v ON v.article_id = a.id AND v.version = a.version
        WHERE a.story_id IS NOT NULL
    """)
    op.execute("DELETE FROM source_days")
    op.execute("""
        INSERT INTO source_days
        SELECT day, source_id, count(*), count(*) FILTER (WHERE status = 'scored'),
            count(*) FILTER (WHERE flagged)
        FROM counted_articles GROUP BY day, source_id
    """)
    op.execute("""
        INSERT INTO status_totals
        SELECT status, count(*), count(*) FILTER (WHERE flagged) FROM counted_articles GROUP BY status
    """)
